// One device of one programming model, reached through the functions that ferry.h hands over.
#pragma once

#include <ferry.h>

#include <functional>
#include <optional>

#include "device/cuda.h"
#include "device/lane.h"

namespace ferry {

class Device {
 public:
  // The calling thread's device, or nothing if it shares the host's memory.
  static std::optional<int> current(const ferry_runtime_* runtime);

  explicit Device(int number) : number_(number) {}

  // Each call brings its own functions: the last caller's library may have been closed.
  void use(const ferry_runtime_& runtime) { runtime_ = &runtime; }

  Address allocate(size_t bytes);
  void deallocate(Address memory);

  // Zero where the host address is not present.
  Address device_address(Address host);
  // Whether no byte of the range is present. Nothing if the runtime cannot say.
  std::optional<bool> is_absent(Range host);
  void retain(Range host);
  void release(Range host, bool bring_back);

  // A standard entry serves acc_hostptr too, but libgomp is slow to make one in a long table.
  enum class Entry : bool { kStandard, kQuick };
  Entry quickest_entry() const { return runtime_->try_map ? Entry::kQuick : Entry::kStandard; }
  void map(Range host, Address memory, Entry entry);
  void unmap(Address host, Entry entry);

  // Returns whether the runtime now counts one more attachment of the pointer in this slot.
  bool attach(Address slot);
  void detach(Address slot);

  // Calls work on as many threads as suit a transfer of this size, each with a lane of its own.
  void with_lanes(size_t bytes, Address some_memory, const std::function<void(Lane&)>& work);

 private:
  const ferry_runtime_* runtime_ = nullptr;
  int number_;
  PinnedRing ring_;
};

}  // namespace ferry
