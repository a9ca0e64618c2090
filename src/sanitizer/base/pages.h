// Large stretches of address space, of which only the touched pages take memory.
#pragma once

#include "support/address.h"

namespace ferry::sanitizer::pages {

inline constexpr size_t kSize = 4096;

// Throws if the system refuses.
Range reserve(size_t bytes);

// Makes the bytes zero, and gives the memory of a long range back.
void clear(Range range);

// Whether a read of these bytes would succeed.
bool are_readable(Range range);

}  // namespace ferry::sanitizer::pages
