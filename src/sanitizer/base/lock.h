// The one lock over the sanitizer's tables. Nothing calls the offloading runtime while it holds it.
#pragma once

#include <mutex>

namespace ferry::sanitizer {

class Lock {
 public:
  Lock() {
    if (depth_++ == 0) mutex_.lock();
  }
  ~Lock() {
    if (--depth_ == 0) mutex_.unlock();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  // For a thread that is about to end the process. Another may hold a stream that it must flush.
  static void abandon() {
    if (is_held()) mutex_.unlock();
  }

  // If so, what this thread allocates, frees and reads is the sanitizer's own.
  static bool is_held() { return depth_ > 0; }

 private:
  static inline std::mutex mutex_;
  static inline thread_local int depth_ = 0;
};

// The one object of a type. It is never destroyed, since the program runs on after destructors have.
template <typename Table>
Table& the() {
  static auto* const table = new Table;
  return *table;
}

}  // namespace ferry::sanitizer
