// An OpenACC async queue. Its work is put off until the program waits for it, which is as late as
// the specification allows, so a missing `wait` gives a wrong result in every run.
#pragma once

#include <deque>
#include <functional>

namespace ferry::emulator {

class Queue {
 public:
  Queue();
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  void push(std::function<void()> work);
  void finish();

  // Finishes every queue, unless the caller is itself queued work.
  static void finish_all();

 private:
  std::deque<std::function<void()>> pending_;
};

}  // namespace ferry::emulator
