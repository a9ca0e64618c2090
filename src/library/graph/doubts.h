// The pointers that a copy cannot vouch for: why that is, and strict mode's refusal of them.
#pragma once

#include <string>

#include "graph/graph.h"

namespace ferry {

// Why a pointer is sent as it is. Empty for one that needs no following: null, a number in a union,
// or one to nothing at all.
std::string why_unfollowed(Address value, const Link& link);

// Throws for a pointer that is unfollowed or suspect.
void require_all_followed(const Graph& graph);

}  // namespace ferry
