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

  // Tasks that are put off start once all others have ended. That stalls every thread, so it is
  // done only a few times in a walk.
  bool can_put_off() const { return rounds_.load(std::memory_order_relaxed) < kMostRounds; }

  void put_off(std::span<const Task> tasks) {
    if (tasks.empty()) return;
    const std::scoped_lock lock(mutex_);
    later_.insert(later_.end(), tasks.begin(), tasks.end());
  }

  // Waits for a task. Gives none once all threads are waiting, or after stop().
  std::optional<Task> pop() {
    std::unique_lock lock(mutex_);
    ++idle_;
    if (tasks_.empty() && idle_ == threads_) {
      tasks_.swap(later_);
      ++rounds_;
      is_over_ |= tasks_.empty();
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return is_over_ || !tasks_.empty(); });
    --idle_;
    if (is_over_) return {};
    const Task task = tasks_.front();
    tasks_.pop_front();
    return task;
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
    changed_.notify_all();
  }

 private:
  static constexpr unsigned kMostRounds = 8;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  std::deque<Task> later_;
  std::atomic<unsigned> rounds_ = 0;
  unsigned threads_ = 1;
  std::atomic<unsigned> idle_ = 0;
  bool is_over_ = false;
};

}  // namespace ferry
