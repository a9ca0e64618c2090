// Follows a member that has a FERRY_SHAPE, through all of the shape's levels.
#pragma once

#include <functional>
#include <optional>

#include "graph/resolver.h"

namespace ferry {

// One pointer on the way. It has no target if it holds no address, or an empty section in no block.
struct ShapedPointer {
  Address slot;
  size_t level;
  std::optional<Target> target;
  bool is_last;            // else its target's objects are pointers, which come next
  bool is_cursor = false;  // it has no target, but leads into a block that another pointer has
};

// Visits depth first. Throws if a section does not fit the memory that it names.
// The link is a shaped member's, or a deque's.
void follow_sections(Resolver& resolver, Address member, const Link& link,
                     const std::function<void(const ShapedPointer&)>& visit);

}  // namespace ferry
