// Finds everything that is reachable, with no recursion and, for a large graph, on several threads.
#pragma once

#include "graph/graph.h"
#include "graph/members.h"
#include "graph/resolver.h"

namespace ferry {

// The graph holds the root's block.
Graph walk(const Resolver& resolver, const Target& root);

// The graph holds the members' slots and what they lead to, short of the structs on their path.
Graph walk(const Resolver& resolver, const Selection& part);

}  // namespace ferry
