// An OpenACC async queue. Its work is put off until the program waits for it, which is as late as
// the specification allows, so a missing `wait` gives a wrong result in every run.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <span>
#include <vector>

namespace ferry::emulator {

class Queue {
 public:
  Queue();
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  void push(std::function<void()> work);
  void finish();

  // Queues work that writes these host bytes, and finishes such work before they are read.
  void push_host_write(std::span<const std::byte> bytes, std::function<void()> work);
  void finish_host_writes(std::span<const std::byte> bytes);

  // Finishes every queue, unless the caller is itself queued work.
  static void finish_all();

 private:
  std::deque<std::function<void()>> pending_;
  std::vector<std::span<const std::byte>> host_writes_;
};

}  // namespace ferry::emulator
