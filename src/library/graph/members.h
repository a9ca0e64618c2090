// Finds what a list of member paths, such as "cell.state,time", names in a graph.
#pragma once

#include <string_view>
#include <vector>

#include "graph/resolver.h"

namespace ferry {

// A path goes through pointers, arrays, vectors and smart pointers as if they were not there.
// Returns the last members of the paths, in every object that has them.
std::vector<Objects> find_members(Resolver resolver, const Target& root, std::string_view paths);

}  // namespace ferry
