// The calls in progress, and what each has to itself.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

using Jumps = std::map<std::int64_t, State>;

struct Frame {
  const ir::Function* function = nullptr;
  bool on_device = false;  // called by device code
  unsigned activation = 0;
  std::vector<Value> arguments;
  std::size_t choices = 0;  // how many were open when it was called
  bool is_last = false;     // it stands for all deeper activations
  Jumps jumps;              // states on their way to a label
  Value result{.kind = Value::Kind::kUnset};
  std::vector<std::pair<Site, State>> early_returns;
  std::unordered_map<std::int64_t, Value> lets;
};

class CallStack {
 public:
  explicit CallStack(Machine& machine) : machine_(machine) {}

  void push(Frame frame) { frames_.push_back(std::move(frame)); }
  void pop() { frames_.pop_back(); }
  Frame& top() { return frames_.back(); }
  const std::deque<Frame>& frames() const { return frames_; }

  const Frame* last_frame_of(const ir::Function* function) const {
    const auto found =
        std::ranges::find(frames_.rbegin(), frames_.rend(), function, &Frame::function);
    return found == frames_.rend() ? nullptr : &*found;
  }

  ObjectId local(std::int64_t number) {
    return machine_.trace.local(*top().function, number, top().activation);
  }

  const Step& begin_step(const ir::Node& node) {
    return machine_.trace.steps.emplace_back(machine_.step, &node, top().function, machine_.tick(),
                                             top().activation);
  }

 private:
  Machine& machine_;
  std::deque<Frame> frames_;
};

}  // namespace ferry::analysis
