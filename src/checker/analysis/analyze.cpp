#include "checker/analysis/analyze.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <unordered_set>

#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using ir::Function;
using FunctionSet = std::unordered_set<const Function*>;

void collect_callees(const ir::Node& node, const ir::Program& program, FunctionSet& callees) {
  if (node.op == ir::Op::kFunction) callees.insert(program.function(node.value));
  for (const ir::Node& operand : node.operands) collect_callees(operand, program, callees);
}

// The functions from which a directive can be reached, callers before their callees.
std::vector<const Function*> possible_roots(const ir::Program& program) {
  std::unordered_map<const Function*, std::vector<const Function*>> callers;
  std::vector<const Function*> with_directives;
  for (const ir::Unit* unit : program.units()) {
    for (const Function& function : unit->functions) {
      const bool is_duplicate = function.is_inline && program.function(function.id) != &function;
      if (!function.body || is_duplicate) continue;
      FunctionSet callees;
      collect_callees(function.body, program, callees);
      for (const Function* callee : callees) callers[callee].push_back(&function);
      if (!function.directives.empty() || function.is_entry) with_directives.push_back(&function);
    }
  }
  std::vector<const Function*> ordered;
  FunctionSet seen;
  const auto visit = [&](const auto& self, const Function* function) -> void {
    if (!seen.insert(function).second) return;
    for (const Function* caller : callers[function]) self(self, caller);
    ordered.push_back(function);
  };
  if (program.entry()) visit(visit, program.entry());
  for (const Function* function : with_directives) visit(visit, function);
  return ordered;
}

}  // namespace

std::vector<const Function*> analyze(const ir::Program& program,
                                     const std::function<void(Trace&)>& consume,
                                     const std::function<bool(const Function&)>& may_start) {
  std::vector<const Function*> abandoned;
  Effort effort{EffectFinder(program)};
  std::uint64_t spent = 0;
  const auto run = [&](const Function& root, const Scenario& scenario) {
    Trace trace(program, root);
    Interpreter interpreter(trace, scenario, effort);
    const llvm::scope_exit count([&] { spent += interpreter.work(); });
    interpreter.run();
    consume(trace);
    if (!scenario.at)
      effort.entered.insert(interpreter.entered().begin(), interpreter.entered().end());
    return std::pair(interpreter.work(), interpreter.scenarios());
  };
  for (const Function* root : possible_roots(program)) {
    if (effort.entered.contains(root) || !may_start(*root)) continue;
    effort.allowance =
        std::max(limits::kAmpleWork - std::min(spent, limits::kAmpleWork), limits::kLittleWork);
    try {
      const auto [work, scenarios] = run(*root, {});
      for (const Scenario& scenario :
           llvm::ArrayRef(scenarios).take_front(limits::kMostScenarios)) {
        if (work > limits::kLittleWork &&
            (work > effort.allowance || spent + work > 2 * limits::kAmpleWork))
          break;
        run(*root, scenario);
      }
    } catch (const TooComplex&) {
      abandoned.push_back(root);
    }
  }
  return abandoned;
}

}  // namespace ferry::analysis
