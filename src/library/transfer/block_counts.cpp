#include "transfer/block_counts.h"

#include "support/error.h"

namespace ferry {

void BlockCounts::add(const BlockSet& blocks) {
  heap_.add(blocks.heap);
  for (const FixedBlock& block : blocks.fixed) {
    ++fixed_.try_emplace(block.extent.start, Held{block}).first->second.count;
  }
}

void BlockCounts::subtract(const BlockSet& blocks) {
  heap_.subtract(blocks.heap);
  for (const FixedBlock& block : blocks.fixed) {
    if (--fixed_.at(block.extent.start).count == 0) fixed_.erase(block.extent.start);
  }
}

BlockSet BlockCounts::unheld(const BlockSet& blocks) const {
  BlockSet result{.heap = heap_.uncounted(blocks.heap)};
  std::ranges::copy_if(blocks.fixed, std::back_inserter(result.fixed),
                       [&](const FixedBlock& each) { return !fixed_.contains(each.extent.start); });
  return result;
}

BlockSet BlockCounts::held_once(const BlockSet& blocks) const {
  BlockSet result{.heap = blocks.heap - heap_.shared(blocks.heap)};
  std::ranges::copy_if(blocks.fixed, std::back_inserter(result.fixed), [&](const FixedBlock& each) {
    return fixed_.at(each.extent.start).count == 1;
  });
  return result;
}

BlockSet BlockCounts::near(std::span<const Range> ranges) const {
  BlockSet result{.heap = heap_.near(ranges)};
  if (fixed_.empty()) return result;
  for (const Range range : ranges) {
    auto entry = fixed_.lower_bound(range.start);
    for (; entry != fixed_.end() && entry->first < range.end; ++entry) {
      result.fixed.push_back(entry->second.block);
    }
  }
  return result;
}

Address BlockCounts::first_in(Range range) const {
  const auto fixed = fixed_.lower_bound(range.start);
  if (fixed != fixed_.end() && fixed->first < range.end) return fixed->first;
  return heap_.first_in(range);
}

bool BlockCounts::holds(Range extent) const {
  const Held* fixed = fixed_overlapping(extent);
  return fixed ? fixed->block.extent.contains(extent) : heap_.contains(extent.start);
}

bool BlockCounts::is_constant(Range extent) const {
  const Held* fixed = fixed_overlapping(extent);
  return fixed && fixed->block.is_constant;
}

Range BlockCounts::find(Address address) const {
  if (const Range fixed = find_fixed(address); !fixed.empty()) return fixed;
  const Range block = heap::find(address);
  return !block.empty() && heap_.contains(block.start) ? block : Range{};
}

Range BlockCounts::find_fixed(Address address) const {
  const Held* fixed = fixed_overlapping({address, address + 1});
  return fixed ? fixed->block.extent : Range{};
}

BlockSet BlockCounts::set_of(Range block) const {
  const Held* fixed = fixed_overlapping(block);
  return fixed ? BlockSet{.fixed = {fixed->block}}
               : BlockSet{.heap = AddressSet::of({block.start})};
}

bool BlockCounts::clashes(Range extent) const {
  const Held* held = fixed_overlapping(extent);
  return held && !held->block.extent.contains(extent);
}

void BlockCounts::reconcile(std::vector<FixedBlock>& blocks) const {
  for (FixedBlock& block : blocks) {
    if (clashes(block.extent)) {
      throw Error(FERRY_ERROR_PARTIALLY_PRESENT,
                  "it overlaps another variable that is still mapped. Call ferry_delete or "
                  "ferry_copyout before a mapped variable goes out of scope",
                  {.block = block.extent.start});
    }
    if (const Held* held = fixed_overlapping(block.extent)) block = held->block;
  }
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
}

const BlockCounts::Held* BlockCounts::fixed_overlapping(Range range) const {
  const auto next = fixed_.lower_bound(range.end);
  if (next == fixed_.begin()) return nullptr;
  const Held& last = std::prev(next)->second;
  return last.block.extent.overlaps(range) ? &last : nullptr;
}

}  // namespace ferry
