// Spells the way from a root to a pointer, as in mesh->cell[12].tri. A walk keeps no such record,
// so this searches again, breadth first. It serves messages only.
#pragma once

#include <map>
#include <set>
#include <string>

#include "graph/resolver.h"

namespace ferry {

// A goal is a slot, or the start of a block. One that is not reachable gets no entry.
std::map<Address, std::string> find_paths(Resolver resolver, const Root& root,
                                          const std::string& root_text, std::set<Address> goals);

}  // namespace ferry
