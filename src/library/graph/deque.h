// Follows a std::deque to its live elements. Its table and its outer blocks have spare slots, which
// hold what was popped from them.
#pragma once

#include "graph/shape.h"

namespace ferry {

// Visits the pointer to the table as level 0, and those to the blocks as level 1.
void follow_deque(Resolver& resolver, Address deque, const Link& link,
                  const std::function<void(const ShapedPointer&)>& visit);

}  // namespace ferry
