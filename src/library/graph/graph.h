// What a walk finds: the blocks that are reachable, and the pointers in them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "graph/block_set.h"
#include "support/ranges.h"
#include "types/type.h"

namespace ferry {

// A pointer that is sent as it is.
struct Unfollowed {
  Address slot;
  Address value;     // as the device last had it, for all we know
  const Link* link;  // null for a link whose target has been freed
  // Most slots are inferred, by taking a block for an array. They might hold numbers instead.
  bool is_surely_pointer;
};

struct Graph {
  BlockSet blocks;
  AddressSet slots;  // hold null, or an address in one of the blocks
  std::vector<Unfollowed> unfollowed;
  std::vector<Range> host_state;  // parts of blocks that never come back
  // The slots of structs that stand alone, not in long arrays. Directives name these most.
  std::vector<Address> landmarks;
  std::optional<uint64_t> fingerprint;  // of the slots, while the graph is just what a walk found

  // This graph with a part that was walked again.
  Graph with(const Graph& part) const;

  // Removes what lies in these heap ranges, which are sorted and disjoint.
  // Returns the blocks and slots that it removed.
  Graph extract(std::span<const Range> ranges);
};

}  // namespace ferry
