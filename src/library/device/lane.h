// One thread's way to and from the device: two buffers, so that it fills or empties one while the
// other is on the bus.
#pragma once

#include <cstddef>

#include "support/address.h"

namespace ferry {

// The size of a buffer. With half this, the driver cannot start copies fast enough to fill the bus.
inline constexpr size_t kLaneBufferSize = size_t{1} << 20;

class Lane {
 public:
  static constexpr unsigned kBuffers = 2;

  virtual ~Lane() = default;

  virtual std::byte* buffer(unsigned index) = 0;
  // These may return before the copy has ended.
  virtual void start_send(unsigned index, Address to, size_t bytes) = 0;
  virtual void start_receive(unsigned index, Address from, size_t bytes) = 0;
  virtual void wait(unsigned index) = 0;
};

}  // namespace ferry
