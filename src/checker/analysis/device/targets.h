// Two kinds of item stand for other data than the bytes that they name. These turn them into
// plain targets for the present table.
#pragma once

#include <vector>

#include "checker/analysis/device/present_table.h"

namespace ferry::analysis {

// A pointer with no section. `pointer` names its own bytes, and `pointee` is its value.
std::vector<Target> pointer_targets(Machine& machine, Target pointer, const Value& pointee);

// A libferry call: every block that can be reached from the root.
void apply_to_graph(Machine& machine, const Target& root);

}  // namespace ferry::analysis
