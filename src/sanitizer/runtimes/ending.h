// How the program ends. A run in which something went unchecked must not pass for clean.
#pragma once

#include "support/address.h"

namespace ferry::sanitizer {

// Registered before the program's own handlers, so that it runs after them.
void judge_at_exit();

// If the first happens and the second never does, nothing was checked.
void note_directive_for_device();
void note_device_in_use();

// GCC records its flags, which tell whether it has instrumented this kernel.
void require_instrumented(Address kernel);

}  // namespace ferry::sanitizer
