// Device copies of declared globals. A kernel is the host's own code and names the host's globals,
// so a global has one address on both sides, and its two values trade places around each kernel.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "emulator/observer.h"
#include "emulator/other_value.h"
#include "emulator/program.h"

namespace ferry::emulator {

class Globals {
 public:
  explicit Globals(const std::vector<DeclaredGlobal>& declared);

  void run_kernel(const std::function<void()>& kernel);

  void copy(Side to_side, void* to, Side from_side, const void* from, size_t bytes);

  // Where a side's value is while no kernel runs.
  std::byte* storage(Side side, const void* address);

 private:
  void trade_places();

  std::map<std::byte*, OtherValue> other_values_;
  std::mutex kernel_mutex_;
};

}  // namespace ferry::emulator
