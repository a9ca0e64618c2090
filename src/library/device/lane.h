// One thread's way to and from the device: two buffers, so that it fills or empties one while the
// other is on the bus.
#pragma once

#include <atomic>
#include <cstddef>

#include "support/column.h"

namespace ferry {

// The size of a buffer. With half this, the driver cannot start copies fast enough to fill the bus.
inline constexpr size_t kLaneBufferSize = size_t{1} << 20;

// Gathering takes longer than sending, so even a column of one buffer is shared between threads.
inline constexpr size_t kMostFieldsInCopy = 32768;

// The bytes that have crossed the bus.
struct Traffic {
  std::atomic<size_t> sent = 0;
  std::atomic<size_t> received = 0;
};

class Lane {
 public:
  static constexpr unsigned kBuffers = 2;

  virtual ~Lane() = default;

  virtual std::byte* buffer(unsigned index) = 0;
  // These may return before the copy has ended.
  virtual void start_send(unsigned index, Address to, size_t bytes) = 0;
  virtual void start_receive(unsigned index, Address from, size_t bytes) = 0;
  virtual void wait(unsigned index) = 0;

  // These move fields that lie side by side in the first buffer, and return when they have ended.
  virtual void send_column(const Column& to) = 0;
  virtual void receive_column(const Column& from) = 0;
};

}  // namespace ferry
