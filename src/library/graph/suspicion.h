// Tells a leftover pointer that has landed in some live block from a link to that block. Nothing can
// prove which it is, so a suspect pointer is still followed. The plan and strict mode name it.
#pragma once

#include "support/address.h"
#include "types/type.h"

namespace ferry {

// `room` is the block, or the part of it that the program has named.
bool is_suspect(Address pointer, const Type& type, Range room);

// Whether the object's pointers, as many as are set, all hold things that are no addresses.
bool holds_nonsense(Address object, const Type& type);

}  // namespace ferry
