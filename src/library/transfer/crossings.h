// Remembers which blocks kernels have been given together. Only such a kernel can link one root's
// graph to another's, so only those graphs need to be searched for such links.
#pragma once

#include <set>
#include <vector>

#include "graph/block_set.h"

namespace ferry {

class Crossings {
 public:
  bool empty() const { return kernels_.empty(); }

  // The starts of the mapped blocks that one kernel is given.
  void add(std::vector<Address> blocks);

  // For each graph, whether it has met another in a kernel since the last call.
  std::vector<bool> take(std::span<const BlockSet* const> graphs);

 private:
  std::set<std::vector<Address>> kernels_;
  bool has_overflowed_ = false;
};

}  // namespace ferry
