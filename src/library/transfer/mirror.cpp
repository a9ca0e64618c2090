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
    note_attached_by_program(graph, new_slots);
    update(graph, sent);
    mover_.send(Fields(slots_in(graph.blocks - sent, new_slots)));
  } catch (...) {
    release(graph, false);
    throw;
  }
}

void Mirror::update(const Graph& graph, const BlockSet& outdated) {
  residents_.table().attach(graph.landmarks);
  mover_.send(outdated);
}

void Mirror::release(const Graph& graph, bool bring_back) {
  slots_.subtract(graph.slots);
  const AddressSet loose_slots = slots_.uncounted(graph.slots);
  const BlockSet vanishing =
      residents_.without_borrowed(residents_.counts().held_once(graph.blocks));
  const AddressSet staying_slots = slots_in(graph.blocks - vanishing, loose_slots);
  const AddressSet detached = staying_slots - attached_by_program_;
  attached_by_program_ = attached_by_program_ - loose_slots;
  residents_.table().detach(staying_slots);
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

void Mirror::unfollow_links(Graph& graph, std::span<const Range> freed_on_device) {
  std::vector<Address> stale;
  mover_.read_slots(graph.blocks, graph.slots, [&](Address slot, Address value) {
    if (!any_contains(freed_on_device, value)) return;
    stale.push_back(slot);
    graph.unfollowed.push_back({slot, value, nullptr, true});
  });
  const AddressSet stale_slots = AddressSet::of(std::move(stale));
  slots_.subtract(stale_slots);
  graph.slots = graph.slots - stale_slots;
  std::erase_if(graph.landmarks, [&](Address slot) { return stale_slots.contains(slot); });
}

// Such a pointer must stay attached when libferry lets go of it.
void Mirror::note_attached_by_program(const Graph& graph, const AddressSet& new_slots) {
  const BlockSet borrowed = graph.blocks - residents_.without_borrowed(graph.blocks);
  Translator to_device(residents_.map(), Translator::To::kDevice);
  std::vector<Address> attached;
  mover_.read_slots(borrowed, slots_in(borrowed, new_slots), [&](Address slot, Address value) {
    if (value != 0 && value == to_device(read_slot(slot))) attached.push_back(slot);
  });
  attached_by_program_ = attached_by_program_ | AddressSet::of(std::move(attached));
}

}  // namespace ferry
