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
  DeviceState(int number, bool sees_directives) : device(number, sees_directives), roots(device) {}

  Device device;
  Roots roots;
  std::vector<Range> gone;  // what has been freed since the last call for this device
};

class Library {
 public:
  static Library& instance();

  // False until a call has used a device.
  static bool has_mapped();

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
  // The model that has mapped anything, if this one has not.
  const ferry_runtime_* model_in_use(const ferry_runtime_* runtime) const;

  // The frames must outlive the resolver. The state is null for a call that needs no device.
  Resolver resolver(std::span<const Frame> frames, const DeviceState* state);
  // The calling thread's, without libferry's own.
  std::vector<Frame> program_frames() const;

  // For the program's directives: visits what is mapped on the device of this OpenMP number, or on
  // the current one, ready for use.
  void for_each_user_of(int device, std::span<const Address> named,
                        const std::function<void(DeviceState&)>& visit);

 private:
  Library();
  void take_gone();
  void catch_up_with(DeviceState& state, std::span<const Address> named);
  void note_gone(std::span<const Range> ranges);

  std::mutex mutex_;
  Program program_;
  heap::NamedBlocks named_blocks_;
  std::map<std::pair<std::string, int>, DeviceState> devices_;
  bool has_cut_mapping_ = false;
  bool has_gpu_ = false;  // as of the last fork
  bool has_lost_gpu_ = false;
};

}  // namespace ferry
