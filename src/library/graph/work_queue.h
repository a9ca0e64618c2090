// Tasks that any thread of a walk may take, and the knowledge of when the walk is over.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <span>

namespace ferry {

template <typename Task>
class WorkQueue {
 public:
  // Called while no thread is at work.
  void set_thread_count(unsigned count) { threads_ = count; }

  bool has_idle_threads() const { return idle_.load(std::memory_order_relaxed) > 0; }

  void push(std::span<const Task> tasks) {
    const std::scoped_lock lock(mutex_);
    tasks_.insert(tasks_.end(), tasks.begin(), tasks.end());
    if (idle_ > 0) changed_.notify_all();
  }

  // Waits for a task. Gives none once all threads are waiting, or after stop().
  std::optional<Task> pop() {
    std::unique_lock lock(mutex_);
    ++idle_;
    if (tasks_.empty() && idle_ == threads_) stop_locked();
    changed_.wait(lock, [&] { return is_over_ || !tasks_.empty(); });
    --idle_;
    if (is_over_) return {};
    const Task task = tasks_.front();
    tasks_.pop_front();
    return task;
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    stop_locked();
  }

 private:
  void stop_locked() {
    is_over_ = true;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  unsigned threads_ = 1;
  std::atomic<unsigned> idle_ = 0;
  bool is_over_ = false;
};

}  // namespace ferry
