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

inline bool any_includes(std::span<const Range> ranges, Range part) {
  const auto range = std::ranges::upper_bound(ranges, part.start, {}, &Range::end);
  return range != ranges.end() && range->contains(part);
}

// Visits the parts of the ranges that lie in a window.
template <typename Visit>
void for_each_within(std::span<const Range> ranges, Range window, Visit&& visit) {
  auto range = std::ranges::upper_bound(ranges, window.start, {}, &Range::end);
  for (; range != ranges.end() && range->start < window.end; ++range) {
    visit(intersection(*range, window));
  }
}

// What is left of the ranges without the holes.
inline std::vector<Range> without(std::span<const Range> ranges, std::span<const Range> holes) {
  std::vector<Range> left;
  for (Range range : ranges) {
    for_each_within(holes, range, [&](Range hole) {
      if (range.start < hole.start) left.push_back({range.start, hole.start});
      range.start = hole.end;
    });
    if (!range.empty()) left.push_back(range);
  }
  return left;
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
