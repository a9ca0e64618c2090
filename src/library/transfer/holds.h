// The counts that the program's own directives hold on blocks that libferry has mapped. The runtime
// keeps none for memory that it has not allocated.
#pragma once

#include <map>
#include <optional>

#include "graph/block_set.h"

namespace ferry {

class Holds {
 public:
  // As in OpenACC: a data region's count is structured, and that of `enter data` dynamic.
  enum class Count : uint8_t { kStructured, kDynamic, kAllDynamic };

  const BlockSet& blocks() const { return blocks_; }

  // `block` holds the section. Returns whether it had no hold before.
  bool add(Range section, const BlockSet& block, Count count);
  // Returns whether that was the section's last count.
  bool drop(Range section, Count count);
  // Forgets the block, and returns it, if none of its sections is held any more.
  BlockSet take_if_unheld(Range block);
  // Forgets the blocks that start in these ranges, which are sorted and disjoint, and returns them.
  BlockSet take_within(std::span<const Range> ranges);

 private:
  struct Section {
    Address end;
    size_t structured = 0;
    size_t dynamic = 0;
  };
  using Sections = std::map<Address, Section>;

  Sections::iterator overlapping(Range range);

  Sections sections_;
  BlockSet blocks_;
};

}  // namespace ferry
