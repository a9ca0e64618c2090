#include "checker/summaries/reach.h"

#include <unordered_set>

namespace ferry::summaries {
namespace {

using ir::Function;
using Functions = llvm::SetVector<const Function*>;

void add_named(const ir::Node& node, const ir::Program& program, const CallGraph& calls,
               Functions& found) {
  if (node.op == ir::Op::kCall) found.insert_range(calls.targets(node));
  if (const Function* named = node.op == ir::Op::kFunction ? program.function(node.value) : nullptr)
    found.insert(named);
  for (const ir::Node& operand : node.operands) add_named(operand, program, calls, found);
}

}  // namespace

std::vector<const Function*> possible_roots(const ir::Program& program, CallGraph& calls) {
  std::unordered_map<const Function*, std::vector<const Function*>> callers;
  std::vector<const Function*> with_directives;
  for (const ir::Unit* unit : program.units()) {
    for (const Function& function : unit->functions) {
      const bool is_duplicate = function.is_inline && program.function(function.id) != &function;
      if (!function.body || is_duplicate) continue;
      for (const Function* callee : calls.callees(function)) callers[callee].push_back(&function);
      if (!function.directives.empty()) with_directives.push_back(&function);
    }
  }
  std::vector<const Function*> ordered;
  std::unordered_set<const Function*> seen;
  const auto visit = [&](const auto& self, const Function* function) -> void {
    if (!seen.insert(function).second) return;
    for (const Function* caller : callers[function]) self(self, caller);
    ordered.push_back(function);
  };
  for (const Function* function : with_directives) visit(visit, function);
  return ordered;
}

std::vector<const Function*> reach_of(llvm::ArrayRef<const Function*> roots,
                                      const ir::Program& program, CallGraph& calls) {
  Functions found(roots.begin(), roots.end());
  for (const ir::Global* global : program.globals())
    add_named(global->initializer, program, calls, found);
  for (std::size_t index = 0; index < found.size(); ++index) {
    const Function& function = *found[index];
    found.insert_range(calls.callees(function));
    if (const Function* host = program.function(function.host)) found.insert(host);
  }
  return {found.begin(), found.end()};
}

}  // namespace ferry::summaries
