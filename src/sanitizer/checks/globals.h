// The globals that have a device copy for good.
#pragma once

#include "sanitizer/checks/directive.h"

namespace ferry::sanitizer {

void declare_global(Range host, Address device, Address spare_values);
// Any kernel may use them.
void name_declared_globals(Directive& directive);

}  // namespace ferry::sanitizer
