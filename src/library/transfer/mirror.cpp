#include "transfer/mirror.h"

namespace ferry {
namespace {

AddressSet slots_in(const BlockSet& blocks, const AddressSet& slots) {
  if (slots.empty()) return {};
  return slots.within(blocks.ranges({}));
}

}  // namespace

void Mirror::hold(const Graph& graph, const BlockSet& outdated) {
  const AddressSet new_slots = slots_.uncounted(graph.slots);
  const BlockSet sent = residents_.hold(graph.blocks, graph.landmarks) | outdated;
  slots_.add(graph.slots);
  try {
    const BlockSet borrowed = graph.blocks - residents_.without_borrowed(graph.blocks);
    attached_by_program_ = attached_by_program_ | mover_.attached(slots_in(borrowed, new_slots));
    mover_.send(sent);
    mover_.send(Fields(slots_in(graph.blocks - sent, new_slots)));
  } catch (...) {
    release(graph, false);
    throw;
  }
}

void Mirror::release(const Graph& graph, bool bring_back) {
  slots_.subtract(graph.slots);
  const AddressSet loose_slots = slots_.uncounted(graph.slots);
  const BlockSet vanishing =
      residents_.without_borrowed(residents_.counts().held_once(graph.blocks));
  const AddressSet detached =
      slots_in(graph.blocks - vanishing, loose_slots - attached_by_program_);
  attached_by_program_ = attached_by_program_ - loose_slots;
  try {
    // Now that the slots are not counted, they are sent as the host has them.
    mover_.send(Fields(detached));
  } catch (...) {
    residents_.release(graph.blocks, false);
    throw;
  }
  residents_.release(graph.blocks, bring_back);
}

void Mirror::release_freed(std::span<const Graph> parts, std::span<const Range> freed) {
  std::vector<BlockSet> blocks;
  for (const Graph& part : parts) {
    slots_.subtract(part.slots);
    attached_by_program_ = attached_by_program_ - part.slots;
    blocks.push_back(part.blocks);
  }
  residents_.release_freed(blocks, freed);
}

}  // namespace ferry
