// All that libferry remembers between calls. The calls take turns at it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "heap/named_blocks.h"
#include "transfer/roots.h"
#include "types/program.h"

namespace ferry {

struct DeviceState {
  explicit DeviceState(int number) : device(number), roots(device) {}

  Device device;
  Roots roots;
  std::vector<Range> gone;  // what has been freed since the last call for this device
};

class Library {
 public:
  static Library& instance();

  // The rest of this class needs the lock.
  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  // Takes in what the program has loaded, closed and freed since the last call.
  void catch_up();
  // Throws in a forked child of a process that had a GPU. This needs no lock.
  void require_own_device() const;

  Program& program() { return program_; }
  const heap::NamedBlocks& named_blocks() const { return named_blocks_; }
  void add_block(Range block) { named_blocks_.add(block); }
  void remove_block(Address start);

  std::optional<std::string> source_line(Address code);
  DeviceState& device(const ferry_runtime_& runtime, int number);

 private:
  Library();
  void take_gone();
  void note_gone(std::span<const Range> ranges);

  std::mutex mutex_;
  Program program_;
  heap::NamedBlocks named_blocks_;
  std::map<std::pair<std::string, int>, DeviceState> devices_;
  bool has_gpu_ = false;  // as of the last fork
  bool has_lost_gpu_ = false;
};

}  // namespace ferry
