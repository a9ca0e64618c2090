// The slow path of an access: it keeps the shadow true, and finds what is wrong.
#pragma once

#include "sanitizer/checks/directive.h"
#include "sanitizer/hooks/interface.h"

namespace ferry::sanitizer {

struct Access {
  Side side;
  Range range;
  Use use;
  Address caller;
  const Directive* copy = nullptr;  // set if it is the runtime that does it
  bool is_atomic = false;

  bool reads() const { return !writes() || use == Use::kUpdate; }
  bool writes() const { return is_write(use); }
};

// What acc_memcpy and its like do to one side.
void check_copied(const Directive& directive, Side side, Range range, Use use);

}  // namespace ferry::sanitizer
