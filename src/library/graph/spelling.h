// Writes member paths as the user would, in C or in Fortran.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/resolver.h"

namespace ferry {

// A pointer and the objects that it leads to.
struct Hop {
  Objects objects;
  Address slot;
  Address pointer;
  size_t rank;  // if the slot begins a Fortran descriptor
};

// From the pointer to a place among its objects, as in "->next" or "[12].tri".
std::string spell_hop(const Hop& hop, Address place);

// Puts the hops after the root's text. A long path loses its middle.
std::string join_hops(const std::string& root_text, std::vector<std::string> hops);

// "cell[].wall[]" for "cell[12].wall[3]", and "a(:,:)" for "a(1,2)".
std::string without_subscripts(std::string_view path);

}  // namespace ferry
