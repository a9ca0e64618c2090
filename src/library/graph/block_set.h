// A set of blocks: allocations on the heap, and variables and literals outside it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "heap/heap.h"
#include "support/address_set.h"

namespace ferry {

// A global, a string literal or a stack variable.
struct FixedBlock {
  Range extent;
  bool is_constant = false;

  auto operator<=>(const FixedBlock&) const = default;
};

// Which neighbouring blocks form one range.
struct Joining {
  size_t widest_gap = 0;  // between heap blocks; others must touch
  bool only_empty_gaps = false;
  std::span<const Address> barriers;     // sorted; no range reaches across one
  std::function<bool(Range)> is_wanted;  // if set, other heap ranges are left out
};

struct BlockSet {
  AddressSet heap;                // where each starts; the heap knows their sizes
  std::vector<FixedBlock> fixed;  // sorted

  bool empty() const { return heap.empty() && fixed.empty(); }
  bool includes(const BlockSet& other) const {
    return heap.includes(other.heap) && std::ranges::includes(fixed, other.fixed);
  }
  BlockSet operator|(const BlockSet& other) const;
  BlockSet operator-(const BlockSet& other) const;
  BlockSet operator&(const BlockSet& other) const;
  bool operator==(const BlockSet&) const = default;

  // The blocks that start in these ranges, which are sorted and disjoint.
  BlockSet within(std::span<const Range> ranges) const;
  // The blocks that start at these addresses.
  BlockSet starting_at(const AddressSet& starts) const;

  // Sorted ranges that cover the blocks. Each starts and ends with a block.
  std::vector<Range> ranges(const Joining& joining) const;

  // Visits the extent of each block that starts in the range.
  template <typename Visit>
  void for_each(Range range, Visit&& visit) const {
    heap.for_each(range, [&](Address start) { visit(Range{start, start + heap::size_at(start)}); });
    auto block = std::ranges::lower_bound(fixed, range.start, {}, fixed_start);
    for (; block != fixed.end() && block->extent.start < range.end; ++block) visit(block->extent);
  }

  bool has(Address start) const {
    return heap.contains(start) || std::ranges::binary_search(fixed, start, {}, fixed_start);
  }
  // The block that holds this address, or an empty range.
  Range find(Address address) const;

 private:
  static Address fixed_start(const FixedBlock& block) { return block.extent.start; }
};

}  // namespace ferry
