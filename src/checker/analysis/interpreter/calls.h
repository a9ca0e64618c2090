// Decides for each call whether to follow it, skip it or step over it.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "checker/analysis/interpreter/call_stack.h"
#include "checker/analysis/interpreter/repeats.h"

namespace ferry::analysis {

class Interpreter;
struct Effort;

class Calls {
 public:
  explicit Calls(Interpreter& interpreter);

  void start_at(const ir::Function& root);
  Value call(const ir::Node& node);
  Value method(const ir::Node& node);
  void note_return(const ir::Node& node);

  llvm::ArrayRef<const ir::Function*> entered() const { return entered_.getArrayRef(); }

  // The events since then have been withdrawn. So many functions had been entered before.
  void forget_since(Time time, std::size_t functions, bool keeps_repeats);

 private:
  // calls.cpp
  Value call_function(const Call& call);
  Value follow(const Call& call);
  Value recurse(const Call& call, const Frame& previous);
  bool is_worth_following(const Call& call, const summaries::Summary& summary) const;
  const summaries::Summary& summary_of(const Call& call) const;
  Value enter_function(const ir::Function& function, const std::vector<Value>& arguments,
                       bool is_last = false);
  void check_early_returns();
  Call make_call(const ir::Node& node, const ir::Function* callee, std::vector<Value> arguments);

  // dispatch.cpp
  Value call_each(const ir::Node& node, const Value& callee, const std::vector<Value>& arguments);
  Value call_unknown(const ir::Node& node, const std::vector<Value>& arguments);
  void pass_over_callbacks(const Call& call, const Value& argument);
  void note_passed_over(const ir::Node& node, llvm::ArrayRef<const ir::Function*> callees,
                        LossKind why);
  void check_indirect_call(const ir::Node& node, const Value& callee, bool is_virtual);
  void check_device_call(const ir::Node& node, const ir::Function& callee);

  Interpreter& interpreter_;
  Machine& machine_;
  CallStack& stack_;
  const ir::Program& program_;
  Effort& effort_;
  llvm::SetVector<const ir::Function*> entered_;
  std::unordered_map<const ir::Node*, unsigned> visits_;  // to each call
  Repeats repeats_{machine_};
};

}  // namespace ferry::analysis
