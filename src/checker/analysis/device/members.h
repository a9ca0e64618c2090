// The parts of a graph that a libferry call, or a policy, picks out by the name of a member.
#pragma once

#include "checker/analysis/device/present_table.h"

namespace ferry::analysis {

Target whole_block(const Machine& machine, const Clause& clause, ObjectId id);

// The members that the call lists, and the blocks that they lead to.
std::vector<Target> named_members(Machine& machine, const Target& root);

// Gives each block of the root's graph its policy, and takes out those that are skipped.
void apply_policies(Machine& machine, const Target& root, std::vector<Target>& blocks);

}  // namespace ferry::analysis
