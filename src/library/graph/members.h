// Finds what a list of member paths, such as "cell.state,time", names in a graph.
#pragma once

#include <string_view>
#include <vector>

#include "graph/resolver.h"

namespace ferry {

// Members whose paths have the same policies on them.
struct Selection {
  std::vector<Objects> members;
  Caveats caveats = 0;
};

// A path goes through pointers, arrays, vectors and smart pointers as if they were not there.
// Returns the last members of the paths, in every object that has them.
std::vector<Selection> find_members(Resolver resolver, const Target& root, std::string_view paths);

// The type that declares the last member of each path, and that member's name.
struct Declaration {
  const Type* owner;
  std::string member;
};
std::vector<Declaration> find_declarations(Resolver resolver, const Type& root,
                                           std::string_view paths);

}  // namespace ferry
