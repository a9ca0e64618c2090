// Finds what a list of member paths, such as "cell.state,time", names in a graph.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/resolver.h"
#include "graph/views.h"

namespace ferry {

// Drops blanks.
std::vector<std::string> split_list(std::string_view text, char separator);

// What one path names.
struct Selection {
  std::vector<Objects> members;
  Caveats caveats = 0;  // of the policies on the path
  // The structs that the path has passed, in the order of their addresses.
  std::vector<Objects> passed;
  // The path has led through what only seems to be an array of structs, as in an arena.
  bool is_guess = false;
  const Views* mapped = nullptr;  // of the graph that the path lies in
};

// A path goes through pointers, arrays, vectors and smart pointers as if they were not there.
// Returns each path's last member, in every object that has it.
// The views are those of the mapped graph.
std::vector<Selection> find_members(Resolver resolver, const Target& root, std::string_view paths,
                                    const Views& views);

}  // namespace ferry
