// How many mapped graphs hold each block. A block is on the device while any does.
#pragma once

#include <map>

#include "graph/block_set.h"
#include "support/address_counts.h"

namespace ferry {

class BlockCounts {
 public:
  void add(const BlockSet& blocks);
  void subtract(const BlockSet& blocks);

  BlockSet unheld(const BlockSet& blocks) const;
  BlockSet held_once(const BlockSet& blocks) const;

  // The held blocks that start in these ranges, which are sorted and disjoint, and perhaps others.
  BlockSet near(std::span<const Range> ranges) const;
  // The start of the first held block in the range, or else the range's end.
  Address first_in(Range range) const;
  bool holds(Range extent) const;
  bool is_constant(Range extent) const;
  // The held block that has this address, or an empty range.
  Range find(Address address) const;
  Range find_fixed(Address address) const;
  // Just this held block.
  BlockSet set_of(Range block) const;

  // Whether the extent overlaps a held variable, and does not lie within it.
  bool clashes(Range extent) const;
  // A stack object can be known by two extents. Replaces each block by the held one that takes it
  // in, if there is one, and throws if they only overlap.
  void reconcile(std::vector<FixedBlock>& blocks) const;

 private:
  struct Held {
    FixedBlock block;
    size_t count = 0;
  };

  const Held* fixed_overlapping(Range range) const;

  AddressCounts heap_;
  std::map<Address, Held> fixed_;
};

}  // namespace ferry
