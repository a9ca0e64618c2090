// Lists of ranges that are sorted and disjoint.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "support/address.h"

namespace ferry {

inline bool any_contains(std::span<const Range> ranges, Address address) {
  const auto range = std::ranges::upper_bound(ranges, address, {}, &Range::end);
  return range != ranges.end() && range->contains(address);
}

enum class Touching : bool { kJoined, kKeptApart };

// Sorts the ranges, and joins those that overlap.
inline void normalise(std::vector<Range>& ranges, Touching touching = Touching::kJoined) {
  const size_t reach = touching == Touching::kJoined ? 1 : 0;
  if (!std::ranges::is_sorted(ranges)) std::ranges::sort(ranges);
  size_t kept = 0;
  for (const Range range : ranges) {
    if (kept > 0 && range.start < ranges[kept - 1].end + reach) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else if (!range.empty()) {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

}  // namespace ferry
