// Storage that ends: a block that is freed, or the frame of a function that returns.
#pragma once

#include "support/address.h"

namespace ferry::sanitizer {

// Returns whether the block may be given back. One that is still mapped is kept, or whatever
// got its address next would seem to be present, and fail for no fault of its own.
bool check_freed(Address block, Address caller);

}  // namespace ferry::sanitizer
