// Where something happened: the calls that were under way in the program's own code.
#pragma once

#include <vector>

#include "support/address.h"

namespace ferry::sanitizer {

// Return addresses, the innermost first. Equal sites are one object, which lasts.
using Site = std::vector<Address>;

const Site* intern(const Site& calls);

// Follows frame pointers from this one, which is quick enough for every malloc.
const Site* site_from_frame(Address frame, Range stack);

}  // namespace ferry::sanitizer
