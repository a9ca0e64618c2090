// Tells a leftover pointer that has landed in some live block from a link to that block. Nothing can
// prove which it is, so a suspect pointer is still followed; its block only gets more care.
#pragma once

#include "graph/resolver.h"

namespace ferry {

// `room` is the block, or the part of it that the program has named.
bool is_suspect(Address slot, const Link& link, const Type& type, Range room);

// As a pointer to an array that starts at index 1 does.
bool lies_before_a_block(Address pointer, const Type& type);

}  // namespace ferry
