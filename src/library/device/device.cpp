#include "device/device.h"

#include <algorithm>

#include "device/portable_lane.h"
#include "support/error.h"
#include "support/workers.h"

namespace ferry {
namespace {

// Less than this is not worth another thread, nor pinned memory.
constexpr size_t kBytesPerLane = size_t{4} << 20;

// The queues are asked whether they still need their data each time that this much has been added.
constexpr size_t kMostInFlight = size_t{16} << 20;
constexpr size_t kCostOfKeeping = 4096;

void check(int result, const ferry_runtime_& runtime, const std::string& action) {
  if (result == 0) return;
  throw Error(FERRY_ERROR_DEVICE, std::string("the ") + runtime.model + " runtime could not " +
                                      action + " (error " + std::to_string(result) + ")");
}

}  // namespace

void Device::begin_call(const ferry_runtime_& runtime, std::optional<int> queue) {
  runtime_ = &runtime;
  queue_ = runtime.wait ? queue : std::nullopt;
  traffic_.sent = traffic_.received = 0;
}

void Device::wait_for_queue() {
  if (!queue_) return;
  runtime_->wait(*queue_);
  in_flight_.erase(*queue_);
  queue_.reset();
}

void Device::wait_for_all_queues() {
  if (runtime_->wait_all) runtime_->wait_all();
  in_flight_.clear();
  queue_.reset();
}

Address Device::allocate(size_t bytes) {
  wait_for_queue();
  void* memory = runtime_->allocate(bytes, number_);
  if (!memory) {
    throw Error(FERRY_ERROR_DEVICE_MEMORY,
                "the device has no room for " + std::to_string(bytes) +
                    " more bytes. Unmap other data first, or copy from a root that reaches less");
  }
  return address_of(memory);
}

void Device::deallocate(Address memory) {
  wait_for_queue();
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
  wait_for_queue();
  runtime_->retain(bytes_at(host.start), host.size(), number_);
}

void Device::release(Range host, bool bring_back) {
  wait_for_queue();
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
  if (!can_attach) return false;
  wait_for_queue();
  runtime_->attach(reinterpret_cast<void**>(slot), number_);
  return true;
}

void Device::detach(Address slot) {
  wait_for_queue();
  runtime_->detach(reinterpret_cast<void**>(slot), number_);
}

void Device::send(Address to, std::byte* from, size_t bytes) {
  traffic_.sent += bytes;
  if (!queue_)
    return check(runtime_->send(bytes_at(to), from, bytes, number_), *runtime_, "send data");
  bytes_since_drop_ += bytes + kCostOfKeeping;
  if (bytes_since_drop_ > kMostInFlight) drop_finished_sends();
  std::vector<std::byte>& kept =
      in_flight_.emplace(*queue_, std::vector(from, from + bytes))->second;
  runtime_->send_queued(bytes_at(to), kept.data(), bytes, *queue_);
}

void Device::receive(std::byte* to, Address from, size_t bytes) {
  wait_for_queue();
  traffic_.received += bytes;
  check(runtime_->receive(to, bytes_at(from), bytes, number_), *runtime_, "fetch data");
}

bool Device::moves_columns(size_t bytes, Address some_memory) {
  return bytes >= kBytesPerLane && ring_.prepare(some_memory, 1);
}

void Device::with_lanes(size_t bytes, Address some_memory, const std::function<void(Lane&)>& work) {
  const bool is_large = bytes >= kBytesPerLane;
  if (is_large) wait_for_queue();
  const auto lanes = static_cast<unsigned>(
      is_large ? std::min<size_t>(bytes / kBytesPerLane, workers::available()) : 1);
  const bool is_pinned = is_large && ring_.prepare(some_memory, lanes);
  workers::run(lanes, [&](unsigned index) {
    const std::unique_ptr<Lane> pinned = is_pinned ? ring_.open(index, traffic_) : nullptr;
    if (pinned) return work(*pinned);
    if (index != 0) runtime_->attach_thread(number_);
    PortableLane lane(*this, std::min(bytes, kLaneBufferSize));
    work(lane);
  });
}

void Device::drop_finished_sends() {
  bytes_since_drop_ = 0;
  for (auto entry = in_flight_.begin(); entry != in_flight_.end();) {
    const auto next_queue = in_flight_.upper_bound(entry->first);
    if (runtime_->is_idle(entry->first)) in_flight_.erase(entry, next_queue);
    entry = next_queue;
  }
}

}  // namespace ferry
