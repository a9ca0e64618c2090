#include "transfer/holds.h"

namespace ferry {

Holds::Sections::iterator Holds::overlapping(Range range) {
  const auto next = sections_.lower_bound(range.end);
  const bool overlaps = next != sections_.begin() && std::prev(next)->second.end > range.start;
  return overlaps ? std::prev(next) : sections_.end();
}

// Sections that overlap become one, with the counts of both.
bool Holds::add(Range section, const BlockSet& block, Count count) {
  Section joined{section.end};
  for (auto old = overlapping(section); old != sections_.end(); old = overlapping(section)) {
    section.start = std::min(section.start, old->first);
    joined = {std::max(joined.end, old->second.end), joined.structured + old->second.structured,
              joined.dynamic + old->second.dynamic};
    sections_.erase(old);
  }
  ++(count == Count::kStructured ? joined.structured : joined.dynamic);
  sections_[section.start] = joined;
  if (blocks_.includes(block)) return false;
  blocks_ = blocks_ | block;
  return true;
}

bool Holds::drop(Range section, Count count) {
  const auto entry = overlapping(section);
  if (entry == sections_.end()) return false;
  Section& held = entry->second;
  size_t& counter = count == Count::kStructured ? held.structured : held.dynamic;
  counter -= count == Count::kAllDynamic ? counter : std::min<size_t>(counter, 1);
  if (held.structured + held.dynamic > 0) return false;
  sections_.erase(entry);
  return true;
}

BlockSet Holds::take_if_unheld(Range block) {
  return overlapping(block) == sections_.end() ? take_within({&block, 1}) : BlockSet{};
}

BlockSet Holds::take_within(std::span<const Range> ranges) {
  BlockSet taken = blocks_.within(ranges);
  if (taken.empty()) return taken;
  blocks_ = blocks_ - taken;
  for (const Range range : ranges) {
    sections_.erase(sections_.lower_bound(range.start), sections_.lower_bound(range.end));
  }
  return taken;
}

}  // namespace ferry
