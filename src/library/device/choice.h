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

}  // namespace ferry
