#include "device/device.h"

#include <algorithm>

#include "support/error.h"
#include "support/workers.h"

namespace ferry {
namespace {

// Less than this is not worth another thread, nor pinned memory.
constexpr size_t kBytesPerLane = 4 * kLaneBufferSize;

void check(int result, const ferry_runtime_& runtime, const std::string& action) {
  if (result == 0) return;
  throw Error(FERRY_ERROR_DEVICE, std::string("the ") + runtime.model + " runtime could not " +
                                      action + " (error " + std::to_string(result) + ")");
}

// Copies with the model's own memcpy, which every device has.
class PortableLane final : public Lane {
 public:
  PortableLane(const ferry_runtime_& runtime, int device) : runtime_(runtime), device_(device) {}

  std::byte* buffer(unsigned index) override {
    if (!buffers_[index]) {
      buffers_[index] = std::make_unique_for_overwrite<std::byte[]>(kLaneBufferSize);
    }
    return buffers_[index].get();
  }

  void start_send(unsigned index, Address to, size_t bytes) override {
    check(runtime_.send(bytes_at(to), buffer(index), bytes, device_), runtime_, "send data");
  }

  void start_receive(unsigned index, Address from, size_t bytes) override {
    check(runtime_.receive(buffer(index), bytes_at(from), bytes, device_), runtime_, "fetch data");
  }

  void wait(unsigned /*index*/) override {}

 private:
  const ferry_runtime_& runtime_;
  int device_;
  std::unique_ptr<std::byte[]> buffers_[kBuffers];
};

}  // namespace

std::optional<int> Device::current(const ferry_runtime_* runtime) {
  const int number = runtime ? runtime->current_device() : -1;
  // No one maps this, so it is present only where everything is.
  static char never_mapped = 0;
  if (number < 0 || runtime->device_address(&never_mapped, number)) return {};
  return number;
}

Address Device::allocate(size_t bytes) {
  void* memory = runtime_->allocate(bytes, number_);
  if (!memory) {
    throw Error(FERRY_ERROR_DEVICE_MEMORY,
                "the device has no room for " + std::to_string(bytes) +
                    " more bytes. Unmap other data first, or copy from a root that reaches less");
  }
  return address_of(memory);
}

void Device::deallocate(Address memory) {
  runtime_->deallocate(bytes_at(memory), number_);
}

Address Device::device_address(Address host) {
  return address_of(runtime_->device_address(bytes_at(host), number_));
}

std::optional<bool> Device::is_absent(Range host) {
  if (!runtime_->try_map) return {};
  // The entry is gone again before anything reads this address.
  constexpr Address kUnusedMemory = 8;
  if (runtime_->try_map(bytes_at(host.start), bytes_at(kUnusedMemory), host.size(), number_) != 0) {
    return false;
  }
  unmap(host.start, Entry::kQuick);
  return true;
}

void Device::retain(Range host) {
  runtime_->retain(bytes_at(host.start), host.size(), number_);
}

void Device::release(Range host, bool bring_back) {
  runtime_->release(bytes_at(host.start), host.size(), bring_back, number_);
}

void Device::map(Range host, Address memory, Entry entry) {
  const auto function = entry == Entry::kQuick ? runtime_->try_map : runtime_->map;
  check(function(bytes_at(host.start), bytes_at(memory), host.size(), number_), *runtime_,
        "enter a block in its present table");
}

// A failure is left alone: the entry is then gone already, as after acc_shutdown.
void Device::unmap(Address host, Entry entry) {
  (entry == Entry::kQuick ? runtime_->try_unmap : runtime_->unmap)(bytes_at(host), number_);
}

bool Device::attach(Address slot) {
  const bool can_attach = runtime_->attach && read_slot(slot) != 0 && device_address(slot) != 0 &&
                          device_address(read_slot(slot)) != 0;
  if (can_attach) runtime_->attach(reinterpret_cast<void**>(slot), number_);
  return can_attach;
}

void Device::detach(Address slot) {
  runtime_->detach(reinterpret_cast<void**>(slot), number_);
}

void Device::with_lanes(size_t bytes, Address some_memory, const std::function<void(Lane&)>& work) {
  const bool is_large = bytes >= kBytesPerLane;
  const auto lanes = static_cast<unsigned>(
      is_large ? std::min<size_t>(bytes / kBytesPerLane, workers::available()) : 1);
  const bool is_pinned = is_large && ring_.prepare(some_memory, lanes);
  workers::run(lanes, [&](unsigned index) {
    const std::unique_ptr<Lane> pinned = is_pinned ? ring_.open(index) : nullptr;
    if (pinned) return work(*pinned);
    if (index != 0) runtime_->attach_thread(number_);
    PortableLane lane(*runtime_, number_);
    work(lane);
  });
}

}  // namespace ferry
