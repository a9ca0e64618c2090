// Finds the bytes in which the device's copy of some blocks differs from the host's.
#pragma once

#include <vector>

#include "transfer/mover.h"

namespace ferry {

// Sorted and disjoint. What the graph keeps to the host does not count.
std::vector<Range> find_differences(const Mover& mover, const BlockSet& blocks, const Graph& graph);

}  // namespace ferry
