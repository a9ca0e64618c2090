// The device that one call is for. While this lives, it is the calling thread's current one.
#pragma once

#include <ferry.h>

#include <optional>

namespace ferry {

class DeviceChoice {
 public:
  // With a negative number the runtime chooses. Throws if it has devices, but none of that number.
  DeviceChoice(const ferry_runtime_* runtime, int wanted);
  ~DeviceChoice();
  DeviceChoice(const DeviceChoice&) = delete;
  DeviceChoice& operator=(const DeviceChoice&) = delete;

  // Nothing if the device shares the host's memory.
  std::optional<int> number() const;

 private:
  const ferry_runtime_* runtime_;
  int before_;
  int chosen_;
};

// Throws if the compiler has put an allocator of its own in malloc's place, whose blocks the device
// does not share.
void require_known_allocator(const ferry_runtime_& runtime, int device);

// For all queues, and for the calling task's `nowait` regions.
void wait_for_kernels(const ferry_runtime_& runtime);

}  // namespace ferry
