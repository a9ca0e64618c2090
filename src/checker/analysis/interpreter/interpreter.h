// Runs the IR on the abstract machine, following every call in its own context.
//
// There is one state, and no set of paths. Where a branch cannot be decided, both arms run and
// the state keeps what they agree on. A Scenario recovers what that loses, one choice at a time.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "checker/analysis/device/present_table.h"
#include "checker/analysis/interpreter/effects.h"
#include "checker/analysis/interpreter/join.h"

namespace ferry::analysis {

// The first time that `at` cannot be decided, it goes this way. For a loop that rotates pointers,
// the choice is whether it ends with them rotated.
struct Scenario {
  const ir::Node* at = nullptr;
  bool outcome = false;
};

// What the runs over one program have in common. Work is counted in nodes evaluated.
struct Effort {
  EffectFinder effects;
  std::unordered_set<const ir::Function*> entered;               // by the first run from each root
  std::unordered_map<const ir::Function*, std::uint64_t> costs;  // of the last call
  std::uint64_t allowance = 0;  // past so much work, a run follows no costly function again
};

class Interpreter {
 public:
  Interpreter(Trace& trace, Scenario scenario, Effort& effort)
      : machine_(trace, scenario.at != nullptr),
        program_(trace.program),
        effort_(effort),
        scenario_(scenario) {}

  void run();

  const std::vector<Scenario>& scenarios() const { return scenarios_; }
  llvm::ArrayRef<const ir::Function*> entered() const { return entered_.getArrayRef(); }
  std::uint64_t work() const { return work_; }

 private:
  using Jumps = std::map<std::int64_t, State>;

  struct Frame {
    const ir::Function* function = nullptr;
    bool on_device = false;  // called by device code
    Jumps jumps;             // states on their way to a label
    Value result{.kind = Value::Kind::kUnset};
    std::vector<std::pair<Site, State>> early_returns;
    std::unordered_map<std::int64_t, Value> lets;
  };

  struct Arms {
    State taken;
    State not_taken;
  };

  // interpreter.cpp: expressions and memory
  Value evaluate(const ir::Node& node);
  Value evaluate_knowledge(const ir::Node& node);
  Value evaluate_memory(const ir::Node& node);
  Value evaluate_control(const ir::Node& node);
  Polynomial number(const ir::Node& node);
  Value address_of_variable(const ir::Node& node);
  Value read(const Value& address, const ir::Node& node);
  Value assign(const ir::Node& node);
  Value named(Value value, const void* owner);
  void note_accumulation(const Value& address, const ir::Node& node);
  void write_on_device(const Value& address, const ir::Node& node, const Value& value);
  void touch_bytes(const ir::Node& node);
  void copy(const ir::Node& node);
  Value translate(const ir::Node& node);

  // lifetimes.cpp
  Value allocate(const ir::Node& node);
  Value resize(const ir::Node& node);
  void free(const ir::Node& node);
  void end_life(const ir::Node& node);

  // branches.cpp
  Arms split(const ir::Node& condition);
  Arms split_on_equality(const ir::Node& condition);
  Arms split_on(const Value& value, const ir::Node& condition);
  void offer_scenarios(const ir::Node& condition);
  Value choose(const ir::Node& node);
  Value choose(const ir::Node& condition, llvm::function_ref<Value()> taken,
               llvm::function_ref<Value()> not_taken, bool is_switch);
  Value run_sequence(const ir::Node& node);
  void with_cleanup(llvm::function_ref<void()> body, llvm::function_ref<void()> cleanup);
  Value run_scope(const ir::Node& node);
  Value run_statement(const ir::Node& node);
  void jump(const ir::Node& node);
  void arrive(std::int64_t label);
  void merge_jumps(Jumps& into, const Jumps& from);

  // loops.cpp
  class Loop;
  void run_loop(const ir::Node& node);
  Value each(const ir::Node& node);

  // calls.cpp
  Value call(const ir::Node& node);
  void check_device_call(const ir::Node& node, const ir::Function& callee);
  bool is_worth_following(const ir::Node& node, const ir::Function& callee) const;
  Value enter_function(const ir::Function& function, const std::vector<Value>& arguments);
  void note_return(const ir::Node& node);
  void check_early_returns();
  std::vector<ObjectId> host_variables(const ir::Function* inner);
  Value call_unseen(const ir::Node& node, const ir::Function* callee,
                    const std::vector<Value>& arguments);
  Value pass_over(const ir::Node& node, const ir::Function& callee,
                  const std::vector<Value>& arguments);
  Value unknown_result(const ir::Node& node, bool is_input, const std::vector<Value>& arguments);

  // directives.cpp
  void run_directive(const ir::Node& node);
  void execute(const ir::Directive& directive, const ir::Node& body);
  void run_on_host(const ir::Directive& directive, const ir::Node& body);
  Execution& begin_execution(const ir::Directive& directive);
  void select_device(const ir::Node& node);
  void order_on_queues(Execution& execution);
  std::vector<Target> evaluate_targets(const Execution& execution);
  Target evaluate_target(const Clause& clause);
  void check_not_freed(const Target& target, const Value& pointee);
  void evaluate_axes(const Clause& clause);
  void run_region(const Execution& execution, const ir::Node& body, bool is_enabled);
  void bind(const Clause& clause, bool is_enabled);
  void make_private(const Clause& clause, bool launches);
  void copy_in(const Clause& clause, const Value& original, ObjectId id, const Polynomial& bytes);
  void unbind(const Clause& clause);
  void finish_kernel();

  Frame& frame() { return frames_.back(); }

  Machine machine_;
  const ir::Program& program_;
  Effort& effort_;
  std::deque<Frame> frames_;
  std::vector<Value> store_addresses_;
  std::uint64_t work_ = 0;

  Scenario scenario_;
  std::vector<Scenario> scenarios_;
  std::vector<std::pair<const ir::Node*, bool>> open_choices_;  // and whether inputs decide them
  unsigned jumps_made_ = 0;
  llvm::SetVector<const ir::Function*> entered_;

  std::unordered_map<const ir::Node*, unsigned> visits_;  // to each call

  struct LoopMemory {
    bool has_phases = false;
    std::set<CellId> changing;
  };
  std::unordered_map<const ir::Node*, LoopMemory> loop_memory_;
  std::map<std::pair<LoopId, std::size_t>, ObjectId> families_;

  std::optional<Polynomial> device_;
  bool uses_several_devices_ = false;
  const Execution* region_ = nullptr;    // the innermost in progress
  const Execution* parallel_ = nullptr;  // the innermost on the device
  std::size_t loops_outside_kernel_ = 0;
  std::set<ObjectId> accumulators_;  // that the kernel's threads each add to, or the like
  std::map<CellId, std::int64_t> kernel_writes_;                          // with their sizes
  std::map<const ir::Item*, std::pair<Value, ObjectId>> private_copies_;  // original and copy
};

}  // namespace ferry::analysis
