#include "graph/graph.h"

namespace ferry {

Graph Graph::with(const Graph& part) const {
  std::vector<Address> addresses;
  addresses.reserve(part.unfollowed.size());
  for (const Unfollowed& pointer : part.unfollowed) addresses.push_back(pointer.slot);
  const AddressSet now_unfollowed = AddressSet::of(std::move(addresses));

  Graph result{blocks | part.blocks, (slots - now_unfollowed) | part.slots, part.unfollowed,
               host_state, part.landmarks};
  for (const Unfollowed& pointer : unfollowed) {
    if (!part.slots.contains(pointer.slot) && !now_unfollowed.contains(pointer.slot)) {
      result.unfollowed.push_back(pointer);
    }
  }
  result.host_state.insert(result.host_state.end(), part.host_state.begin(), part.host_state.end());
  normalise(result.host_state);
  return result;
}

Graph Graph::extract(std::span<const Range> ranges) {
  Graph erased{.blocks = {.heap = blocks.heap.within(ranges)}, .slots = slots.within(ranges)};
  fingerprint.reset();
  blocks = blocks - erased.blocks;
  slots = slots - erased.slots;
  std::erase_if(unfollowed,
                [&](const Unfollowed& each) { return any_contains(ranges, each.slot); });
  std::erase_if(landmarks, [&](Address slot) { return any_contains(ranges, slot); });
  std::erase_if(host_state, [&](Range each) { return any_contains(ranges, each.start); });
  return erased;
}

}  // namespace ferry
