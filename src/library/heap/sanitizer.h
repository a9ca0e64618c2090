// Living with AddressSanitizer and its kin. Their malloc comes before ours, but tells us of each
// block through hooks. They also move stack variables, and object to reads between blocks.
#pragma once

#include "support/address.h"

namespace ferry::heap::sanitizer {

bool is_present();

// The stack variable that holds this address, if AddressSanitizer knows one.
Range find_local(Address address);

// The C library's own memcpy, which no sanitizer checks.
void copy_unchecked(void* to, const void* from, size_t bytes);

}  // namespace ferry::heap::sanitizer
