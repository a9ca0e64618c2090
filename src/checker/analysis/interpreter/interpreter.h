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

#include "checker/analysis/budget.h"
#include "checker/analysis/device/present_table.h"
#include "checker/analysis/interpreter/join.h"
#include "checker/analysis/interpreter/repeats.h"
#include "checker/analysis/interpreter/unfollowed.h"

namespace ferry::analysis {

// One way to run a program.
struct Scenario {
  enum class Kind : std::uint8_t {
    kPlain,
    kUnrolled,  // short loops are followed pass by pass, which tells their blocks apart
    kAlone,     // calls of large functions are stepped over
    kChoice,    // the first time that `at` cannot be decided, it has this outcome
    kRotated,   // loops that rotate pointers end with them rotated
  };

  Kind kind = Kind::kPlain;
  const ir::Node* at = nullptr;
  bool outcome = false;

  bool is_forced() const { return kind >= Kind::kChoice; }
  bool operator==(const Scenario&) const = default;
};

// What the runs over one program have in common. Work is counted in nodes evaluated.
struct Effort {
  summaries::Summaries summaries;
  Budget budget;
  std::unordered_set<const ir::Function*> entered;               // by the first run from each root
  std::unordered_map<const ir::Function*, std::uint64_t> costs;  // of the last call
  std::uint64_t allowance = 0;  // past so much work, a run follows no costly function again
};

class Interpreter {
 public:
  Interpreter(Trace& trace, Scenario scenario, Effort& effort)
      : machine_(trace, scenario.is_forced()),
        program_(trace.program),
        effort_(effort),
        scenario_(scenario) {}

  void run();

  // Leaves a trace that rules can read, after run() has thrown.
  void cut_short();
  bool wants_unrolling() const;

  const std::vector<Scenario>& scenarios() const { return scenarios_; }
  llvm::ArrayRef<const ir::Function*> entered() const { return entered_.getArrayRef(); }
  std::uint64_t work() const { return work_; }

 private:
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

  struct OpenChoice {
    const ir::Node* at = nullptr;
    Fact fact;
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
  Value input(const ir::Node& node);
  Value unfollowed(const ir::Node& node);
  void check_budget();
  Value named(Value value, const void* owner);
  void note_accumulation(const Value& address, const ir::Node& node);
  void write_on_device(const Value& address, const ir::Node& node, const Value& value);
  void copy_to_device(const Value& to, const Value& from, const Polynomial& bytes,
                      const ir::Node& node);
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
  void offer(const Scenario& scenario);
  void inherit_options(const std::vector<OpenChoice>& choices, SymbolId first);
  void offer_scenarios(const OpenChoice& choice, bool is_switch);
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
  Value call_function(const Call& call);
  Value follow(const Call& call);
  Value recurse(const Call& call, const Frame& previous);
  bool is_worth_following(const Call& call) const;
  Value enter_function(const ir::Function& function, const std::vector<Value>& arguments,
                       bool is_last = false);
  void note_return(const ir::Node& node);
  void check_early_returns();
  Call make_call(const ir::Node& node, const ir::Function* callee, std::vector<Value> arguments);
  const Frame* last_frame_of(const ir::Function* function) const;

  // dispatch.cpp
  Value method(const ir::Node& node);
  Value call_each(const ir::Node& node, const Value& callee, const std::vector<Value>& arguments);
  Value call_unknown(const ir::Node& node, const std::vector<Value>& arguments);
  void check_indirect_call(const ir::Node& node, const Value& callee);
  void check_device_call(const ir::Node& node, const ir::Function& callee);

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
  void end_private(const Clause& clause);
  void finish_kernel();

  Frame& frame() { return frames_.back(); }
  ObjectId local(std::int64_t number) {
    return machine_.trace.local(*frame().function, number, frame().activation);
  }
  const Step& begin_step(const ir::Node& node) {
    return machine_.trace.steps.emplace_back(machine_.step, &node, frame().function,
                                             machine_.tick(), frame().activation);
  }

  Machine machine_;
  const ir::Program& program_;
  Effort& effort_;
  std::deque<Frame> frames_;
  std::vector<Value> store_addresses_;
  std::uint64_t work_ = 0;

  Scenario scenario_;
  std::vector<Scenario> scenarios_;

  std::vector<OpenChoice> open_choices_;
  unsigned jumps_made_ = 0;
  llvm::SetVector<const ir::Function*> entered_;

  std::unordered_map<const ir::Node*, unsigned> visits_;  // to each call
  Repeats repeats_{machine_};
  bool sets_up_device_ = false;  // the initial value of a variable that the device has too
  bool has_short_loops_ = false;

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
