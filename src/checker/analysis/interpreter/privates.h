// The variables that a directive's body has to itself: private copies, and pointers that are looked up.
#pragma once

#include "checker/analysis/interpreter/call_stack.h"

namespace ferry::analysis {

class Interpreter;

class Privates {
 public:
  explicit Privates(Interpreter& interpreter);

  // A directive that its `if` clause has turned off is not enabled.
  void bind(const Clause& clause, bool is_enabled);
  void unbind(const Clause& clause);

  // What the pointer just read from `slot` is, if a `use_device` around the read names that member.
  Value as_lent(const Value& slot, Value pointer);

  // Each of the kernel's threads adds to the variable, or the like.
  void note_accumulator(ObjectId id) { accumulators_.insert(id); }

 private:
  struct Loan {
    Clause clause;
    Value slot;
    const Frame* frame = nullptr;
  };

  void lend(const Clause& clause, bool launches);
  void make_private(const Clause& clause, bool launches);
  void copy_in(const Clause& clause, const Value& original, ObjectId id, const Polynomial& bytes);
  void end_private(const Clause& clause);

  Interpreter& interpreter_;
  Machine& machine_;
  CallStack& stack_;
  std::vector<Loan> loans_;
  std::set<ObjectId> accumulators_;
  std::map<const ir::Item*, std::pair<Value, ObjectId>> private_copies_;  // original and copy
};

}  // namespace ferry::analysis
