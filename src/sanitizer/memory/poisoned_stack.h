// The stretch of a thread's stack in which a kernel's private variables will lie. One that still
// holds the poison, and has not been written, was never set.
#pragma once

#include <bitset>

#include "support/address.h"

namespace ferry::sanitizer {

class PoisonedStack {
 public:
  // Poisons what lies below the caller's frame, if the stack has room for that.
  void renew(Range stack);

  void note_write(Range range);
  bool is_unset(Range range) const;

 private:
  static constexpr size_t kSize = 32 * 1024;  // more than a kernel is likely to use
  static constexpr size_t kUnit = sizeof(int);

  void poison();

  Range extent_;
  std::bitset<kSize / kUnit> written_;
};

}  // namespace ferry::sanitizer
