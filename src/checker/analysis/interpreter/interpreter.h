// Runs the IR on the abstract machine, following every call in its own context.
//
// There is one state, and no set of paths. Where a branch cannot be decided, both arms run and
// the state keeps what they agree on. This class has expressions, branches and loops. Calls and
// directives have classes of their own, which call back for the code within them.
#pragma once

#include <llvm/Support/SaveAndRestore.h>

#include <unordered_set>

#include "checker/analysis/budget.h"
#include "checker/analysis/interpreter/calls.h"
#include "checker/analysis/interpreter/dead_ends.h"
#include "checker/analysis/interpreter/directives.h"
#include "checker/analysis/interpreter/scenarios.h"

namespace ferry::analysis {

// What the runs over one program have in common. Work is counted in nodes evaluated.
struct Effort {
  summaries::Summaries summaries;
  Budget budget;
  std::unordered_set<const ir::Function*> entered;               // by the first run from each root
  std::unordered_map<const ir::Function*, std::uint64_t> costs;  // of the last call
  std::unordered_set<const ir::Node*> family_loops;              // that make one, or walk it
  std::uint64_t allowance = 0;  // past so much work, a run follows no costly function again
};

class Interpreter {
 public:
  Interpreter(Trace& trace, Scenario scenario, Effort& effort)
      : effort(effort), scenarios(scenario), machine_(trace, scenario.is_forced()) {}

  void run();

  // Leaves a trace that rules can read, after run() has thrown.
  void cut_short();
  bool has_short_loops() const { return has_short_loops_; }
  llvm::ArrayRef<const ir::Function*> entered() const { return calls_.entered(); }
  std::uint64_t work() const { return work_; }

  // For its parts.
  Machine& machine() { return machine_; }
  CallStack& stack() { return stack_; }
  const Directives& directives() const { return directives_; }
  Value evaluate(const ir::Node& node);
  Polynomial number(const ir::Node& node);
  Value read(const Value& address, const ir::Node& node);
  Value named(Value value, const void* owner);
  Value choose(const ir::Node& condition, llvm::function_ref<Value()> taken,
               llvm::function_ref<Value()> not_taken, bool is_switch);
  void with_cleanup(llvm::function_ref<void()> body, llvm::function_ref<void()> cleanup);
  void arrive(std::int64_t label);

  Effort& effort;
  Scenarios scenarios;

 private:
  struct Arms {
    State taken;
    State not_taken;
  };

  struct LoopMemory {
    bool has_phases = false;
    std::set<CellId> changing;
  };

  // interpreter.cpp: expressions and memory
  Value evaluate_knowledge(const ir::Node& node);
  Value evaluate_memory(const ir::Node& node);
  Value evaluate_control(const ir::Node& node);
  Value address_of_variable(const ir::Node& node);
  Value as_address(const Value& integer, const ir::Node& node);
  Value assign(const ir::Node& node);
  Value escape(const ir::Node& node);
  Value input(const ir::Node& node);
  Value unfollowed(const ir::Node& node);
  void check_budget();
  Polynomial constant(const ir::Node& node);
  void note_accumulation(const Value& address, const ir::Node& node);
  void write_on_device(const Value& address, const ir::Node& node, const Value& value);
  void copy_to_device(const Value& to, const Value& from, const Polynomial& bytes,
                      const ir::Node& node);
  void touch_bytes(const ir::Node& node);
  void copy(const ir::Node& node);
  Value translate(const ir::Node& node);

  // lifetimes.cpp
  std::optional<ObjectId> saved_block(const ir::Node& node, Object object);
  ObjectId family(const ir::Node& node, const Object& object);
  Value allocate(const ir::Node& node);
  Value resize(const ir::Node& node);
  void free(const ir::Node& node);
  void free(const Value& address, const ir::Node& node);
  void end_life(const ir::Node& node);

  // branches.cpp
  Arms split(const ir::Node& condition);
  Arms split_on_equality(const ir::Node& condition);
  Arms split_on(const Value& value, const ir::Node& condition);
  void inherit_options(const std::vector<OpenChoice>& choices, SymbolId first);
  Value choose(const ir::Node& node);
  Value run_sequence(const ir::Node& node);
  Value run_scope(const ir::Node& node);
  Value run_statement(const ir::Node& node);
  void jump(const ir::Node& node);
  void merge_jumps(Jumps& into, const Jumps& from);

  // loops.cpp
  class Loop;
  void run_loop(const ir::Node& node);
  Value each(const ir::Node& node);

  Frame& frame() { return stack_.top(); }

  Machine machine_;
  const ir::Program& program_ = machine_.trace.program;
  CallStack stack_{machine_};
  Calls calls_{*this};
  Directives directives_{*this};
  std::uint64_t work_ = 0;

  std::vector<Value> store_addresses_;
  bool sets_up_device_ = false;  // the initial value of a variable that the device has too
  std::set<SymbolId> garbage_;   // what unset variables were found to hold, and were reported for
  std::vector<OpenChoice> open_choices_;
  DeadEnds dead_ends_;
  unsigned jumps_made_ = 0;

  bool has_short_loops_ = false;
  std::unordered_map<const ir::Node*, LoopMemory> loop_memory_;
  std::map<std::pair<LoopId, std::size_t>, ObjectId> families_;
  std::unordered_map<const ir::Node*, ObjectId> saved_blocks_;
};

}  // namespace ferry::analysis
