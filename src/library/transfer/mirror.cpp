#include "transfer/mirror.h"

#include "support/error.h"

namespace ferry {
namespace {

AddressSet slots_in(const BlockSet& blocks, const AddressSet& slots) {
  if (slots.empty() || blocks.empty()) return {};
  return slots.within(blocks.ranges({}));
}

// A new block with links goes whole whatever its policy, so that the counts beside them go too.
// Nothing could ever fill a constant.
BlockSet left_empty(const Graph& graph) {
  BlockSet empty = graph.unsent - graph.unsent.starting_at(graph.tables);
  std::erase_if(empty.fixed, [](const FixedBlock& block) { return block.is_constant; });
  return empty;
}

// Steps of letting go. Nobody could ask for them again, so one failure does not stop the others.
class Attempts {
 public:
  void make(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace

template <typename Send>
auto Mirror::tearing_on_failure(const BlockSet& blocks, Send send) {
  try {
    return send();
  } catch (...) {
    torn_ = torn_ | blocks;
    throw;
  }
}

void Mirror::hold(const Graph& graph, const BlockSet& outdated) {
  const AddressSet new_slots = slots_.uncounted(graph.slots);
  const BlockSet placed = residents_.hold(graph.blocks, graph.landmarks);
  slots_.add(graph.slots);
  try {
    note_attached_by_program(graph, new_slots);
    const BlockSet empty = placed & left_empty(graph);
    const BlockSet unsent = (graph.unsent - placed) | empty;
    send(graph, (placed - empty) | outdated, unsent);
    const BlockSet others = graph.blocks - placed - outdated;
    update(Fields(slots_in(others, new_slots)), others);
  } catch (...) {
    release(graph, false);
    throw;
  }
}

uint64_t Mirror::update(const Graph& graph, const BlockSet& outdated) {
  return send(graph, outdated, graph.unsent);
}

uint64_t Mirror::send(const Graph& graph, const BlockSet& blocks, const BlockSet& unsent) {
  offsets_.set(graph);
  residents_.table().attach(graph.landmarks);
  const uint64_t fingerprint = tearing_on_failure(blocks, [&] {
    if (unsent.empty()) return mover_.send(blocks);
    mover_.send(Fields(slots_in(blocks & unsent, graph.slots)));
    return mover_.send(blocks - unsent);
  });
  torn_ = torn_ - blocks;
  return fingerprint;
}

void Mirror::update(const Fields& fields, const BlockSet& blocks) {
  tearing_on_failure(blocks, [&] { mover_.send(fields); });
}

void Mirror::require_whole(const BlockSet& blocks) const {
  if ((torn_ & blocks).empty()) return;
  throw Error(FERRY_ERROR_DEVICE,
              "an earlier copy to the device failed halfway, so its links cannot be trusted. Call "
              "ferry_update_device for the whole graph, or ferry_delete");
}

void Mirror::release(const Graph& graph, bool bring_back) {
  slots_.subtract(graph.slots);
  const AddressSet loose_slots = slots_.uncounted(graph.slots);
  const BlockSet vanishing =
      residents_.without_borrowed(residents_.counts().held_once(graph.blocks));
  const AddressSet staying_slots = slots_in(graph.blocks - vanishing, loose_slots);
  const AddressSet detached = staying_slots - attached_by_program_;
  attached_by_program_ = attached_by_program_ - loose_slots;
  offsets_.forget(loose_slots);
  torn_ = torn_ - residents_.counts().held_once(graph.blocks & torn_);
  residents_.table().detach(staying_slots);
  try {
    // Now that the slots are not counted, they are sent as the host has them.
    update(Fields(detached), graph.blocks - vanishing);
  } catch (...) {
    residents_.release(graph.blocks, false);
    throw;
  }
  residents_.release(graph.blocks, bring_back);
}

void Mirror::release_root(const Graph& graph, bool bring_back) {
  const AddressSet shared_slots = slots_.shared(graph.slots);
  if (shared_slots.empty()) return release(graph, bring_back);

  const BlockSet leaving = residents_.counts().held_once(graph.blocks);
  const BlockSet staying = graph.blocks - leaving;
  AddressSet dangling;
  Attempts attempts;
  attempts.make([&] { dangling = slots_leading_into(leaving, staying, shared_slots); });
  attempts.make([&] { release(graph, bring_back); });
  attempts.make([&] { update(Fields(dangling), staying); });
  tearing_on_failure(staying, [&] { attempts.rethrow(); });
}

// Those of the slots, in the holders, that lead into one of the targets on the device.
AddressSet Mirror::slots_leading_into(const BlockSet& targets, const BlockSet& holders,
                                      const AddressSet& slots) const {
  if (targets.empty()) return {};
  Translator to_host(residents_.map(), Translator::To::kHost);
  std::vector<Address> found;
  mover_.read_slots(holders, slots, [&](Address slot, Address value) {
    const Address target = to_host(value + offsets_.bias_at(slot));
    const bool may_be_end = holders.find(target).empty() && !targets.find(target - 1).empty();
    if (may_be_end || !targets.find(target).empty()) found.push_back(slot);
  });
  return AddressSet::of(std::move(found));
}

void Mirror::release_freed(std::span<const Graph> parts, std::span<const Range> freed,
                           std::span<const Graph> rootless) {
  std::vector<BlockSet> blocks;
  for (const Graph& part : parts) {
    slots_.subtract(part.slots);
    attached_by_program_ = attached_by_program_ - part.slots;
    offsets_.forget(part.slots);
    torn_ = torn_ - part.blocks;
    blocks.push_back(part.blocks);
  }
  Attempts attempts;
  attempts.make([&] { residents_.release_freed(blocks, freed); });
  for (const Graph& graph : rootless) attempts.make([&] { release_root(graph, false); });
  attempts.rethrow();
}

void Mirror::unfollow_links(Graph& graph, std::span<const Range> freed_on_device) {
  std::vector<Address> stale;
  mover_.read_slots(graph.blocks.starting_at(graph.tables), graph.slots,
                    [&](Address slot, Address value) {
                      if (!any_contains(freed_on_device, value + offsets_.bias_at(slot))) return;
                      stale.push_back(slot);
                      graph.unfollowed.push_back({slot, value, nullptr, true});
                      graph.is_unfollowed_sorted = false;
                    });
  const AddressSet stale_slots = AddressSet::of(std::move(stale));
  slots_.subtract(stale_slots);
  offsets_.forget(slots_.uncounted(stale_slots));
  graph.slots = graph.slots - stale_slots;
  std::erase_if(graph.offset_pointers,
                [&](const OffsetPointer& pointer) { return stale_slots.contains(pointer.slot); });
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
