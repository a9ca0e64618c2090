#include "checker/analysis/analyze.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

#include "checker/analysis/interpreter.h"

namespace ferry::analysis {
namespace {

using ir::Function;
using FunctionSet = std::unordered_set<const Function*>;

constexpr std::size_t kMostScenarios = 8;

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
  FunctionSet entered;
  for (const Function* root : possible_roots(program)) {
    if (entered.contains(root) || !may_start(*root)) continue;
    std::vector<Scenario> scenarios{{}};
    try {
      for (std::size_t index = 0; index < std::min(scenarios.size(), 1 + kMostScenarios); ++index) {
        Trace trace(program, *root);
        Interpreter interpreter(trace, scenarios[index]);
        interpreter.run();
        consume(trace);
        if (index > 0) continue;
        llvm::append_range(scenarios, interpreter.scenarios());
        entered.insert(interpreter.entered().begin(), interpreter.entered().end());
      }
    } catch (const TooComplex&) {
      abandoned.push_back(root);
    }
  }
  return abandoned;
}

}  // namespace ferry::analysis
