#include "emulator/queue.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace ferry::emulator {
namespace {

// Bounds the memory of a program that queues work for long and never waits.
constexpr size_t kMostPending = 4096;

std::recursive_mutex mutex;
thread_local bool inside_queued_work = false;

// Never destroyed: libgomp closes the queues after this library's destructors have run.
std::vector<Queue*>& all_queues() {
  static auto* queues = new std::vector<Queue*>;
  return *queues;
}

}  // namespace

Queue::Queue() {
  const std::scoped_lock lock(mutex);
  all_queues().push_back(this);
}

Queue::~Queue() {
  const std::scoped_lock lock(mutex);
  finish();
  std::erase(all_queues(), this);
}

void Queue::push(std::function<void()> work) {
  const std::scoped_lock lock(mutex);
  if (pending_.size() >= kMostPending) finish();
  pending_.push_back(std::move(work));
}

void Queue::finish() {
  const std::scoped_lock lock(mutex);
  const bool was_inside = std::exchange(inside_queued_work, true);
  while (!pending_.empty()) {
    const std::function<void()> work = std::move(pending_.front());
    pending_.pop_front();
    work();
  }
  host_writes_.clear();
  inside_queued_work = was_inside;
}

void Queue::push_host_write(std::span<const std::byte> bytes, std::function<void()> work) {
  const std::scoped_lock lock(mutex);
  push(std::move(work));
  host_writes_.push_back(bytes);
}

void Queue::finish_host_writes(std::span<const std::byte> bytes) {
  const std::scoped_lock lock(mutex);
  const auto overlaps = [&](std::span<const std::byte> written) {
    return written.data() < bytes.data() + bytes.size() &&
           bytes.data() < written.data() + written.size();
  };
  if (std::ranges::any_of(host_writes_, overlaps)) finish();
}

void Queue::finish_all() {
  if (inside_queued_work) return;
  const std::scoped_lock lock(mutex);
  for (Queue* queue : all_queues()) queue->finish();
}

}  // namespace ferry::emulator
