// Finds everything that is reachable, with no recursion and, for a large graph, on several threads.
#pragma once

#include <span>

#include "graph/graph.h"
#include "graph/resolver.h"

namespace ferry {

// The graph holds the root's block.
Graph walk(const Resolver& resolver, const Target& root);

// The graph holds the objects' slots, but their blocks only if a pointer leads back to them.
Graph walk(const Resolver& resolver, std::span<const Objects> starts);

}  // namespace ferry
