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
  if (erased.blocks.empty()) return erased;
  fingerprint.reset();
  blocks = blocks - erased.blocks;
  slots = slots - erased.slots;
  std::erase_if(unfollowed,
                [&](const Unfollowed& each) { return any_contains(ranges, each.slot); });
  std::erase_if(host_state, [&](Range each) { return any_contains(ranges, each.start); });
  return erased;
}

bool any_contains(std::span<const Range> ranges, Address address) {
  const auto range = std::ranges::upper_bound(ranges, address, {}, &Range::end);
  return range != ranges.end() && range->contains(address);
}

void normalise(std::vector<Range>& ranges) {
  if (!std::ranges::is_sorted(ranges)) std::ranges::sort(ranges);
  size_t kept = 0;
  for (const Range range : ranges) {
    if (kept > 0 && range.start <= ranges[kept - 1].end) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else if (!range.empty()) {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

}  // namespace ferry
