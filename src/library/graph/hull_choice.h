// Decides whether a pointer to a struct leads into a larger one. A block of 24 bytes behind a
// `Shape*` may be six Shapes or one Polygon, so the Polygon must show itself: one of its further
// pointers leads to a live block, and none holds nonsense.
#pragma once

#include "graph/resolver.h"

namespace ferry {

// Adds the hulls that show themselves to the target's others, and narrows its objects to the one
// that is pointed at where the block is no array of them.
void choose_hulls(Resolver& resolver, std::span<const Hull> hulls, Target& target);

}  // namespace ferry
