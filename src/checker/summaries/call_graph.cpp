#include "checker/summaries/call_graph.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace ferry::summaries {

using ir::Function;
using ir::Node;
using ir::Op;

void for_each_node(const Node& code, llvm::function_ref<void(const Node&)> visit) {
  visit(code);
  for (const Node& operand : code.operands) for_each_node(operand, visit);
}

void for_each_node(const Function& function, llvm::function_ref<void(const Node&)> visit) {
  for_each_node(function.body, visit);
  for (const ir::Directive& directive : function.directives) {
    for (const Node* part : {&directive.condition, &directive.device, &directive.selects_host})
      for_each_node(*part, visit);
    for (const Node& queue : llvm::concat<const Node>(directive.queues, directive.awaited))
      for_each_node(queue, visit);
    for (const ir::Item& item : directive.items) {
      for (const Node* part : {&item.address, &item.bytes, &item.holder, &item.pointee})
        for_each_node(*part, visit);
    }
  }
}

CallGraph::CallGraph(const ir::Program& program) : program_(program) {
  for (const ir::Global* global : program.globals()) note_addresses(global->initializer);
  for (const ir::Unit* unit : program.units()) {
    for (const Function& function : unit->functions) note_addresses(function.body);
  }
}

void CallGraph::note_addresses(const Node& node) {
  if (const Function* function = node.op == Op::kFunction ? program_.function(node.value) : nullptr)
    (function->body ? pointed_to_[function->parameters] : unseen_pointed_to_).insert(function);
  const bool only_names_function =
      (node.op == Op::kCall || node.op == Op::kOuter) && node[0].op == Op::kFunction;
  for (const Node& operand : llvm::drop_begin(node.operands, only_names_function))
    note_addresses(operand);
}

std::vector<const Function*> CallGraph::targets(const Node& call) const {
  const Node& callee = call[0];
  if (callee.op == Op::kMethod) return program_.versions_of(callee.value);
  std::vector<const Function*> found;
  if (callee.op == Op::kFunction) {
    if (const Function* function = program_.function(callee.value)) found.push_back(function);
  } else if (callee) {
    const auto fitting = pointed_to_.find(call.operands.size() - 1);
    if (fitting != pointed_to_.end()) llvm::append_range(found, fitting->second);
    llvm::append_range(found, unseen_pointed_to_);
  }
  return found;
}

const llvm::SetVector<const Function*>& CallGraph::callees(const Function& function) {
  const auto [entry, is_new] = callees_.try_emplace(&function);
  llvm::SetVector<const Function*>& found = entry->second;
  if (!is_new) return found;
  llvm::SmallPtrSet<const Node*, 4> hosts;
  for_each_node(function, [&](const Node& node) {
    if (node.op == Op::kCall) found.insert_range(targets(node));
    if (node.op == Op::kMethod) found.insert_range(program_.versions_of(node.value));
    if (node.op == Op::kOuter) hosts.insert(&node[0]);
    const bool is_address = node.op == Op::kFunction && !hosts.erase(&node);
    if (const Function* named = is_address ? program_.function(node.value) : nullptr)
      found.insert(named);
  });
  return found;
}

}  // namespace ferry::summaries
