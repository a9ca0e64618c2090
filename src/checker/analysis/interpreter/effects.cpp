#include "checker/analysis/interpreter/effects.h"

namespace ferry::analysis {

using ir::Function;
using ir::Node;
using ir::Op;

// `is_read` says that the node is the address of a kLoad.
void EffectFinder::collect(const Node& node, bool is_read, Effects& effects) const {
  if (node.op == Op::kGlobal) effects.globals.insert(node.value);
  if (node.op == Op::kGlobal && !is_read) effects.changed_globals.insert(node.value);
  if (node.op == Op::kFunction) effects.callees.insert(program_.function(node.value));
  effects.calls_unseen_code |= node.op == Op::kCall && node[0].op != Op::kFunction;
  effects.changes_mappings |= node.op == Op::kFree || node.op == Op::kResize;
  for (const Node& operand : node.operands)
    collect(operand, node.op == Op::kLoad || (is_read && node.op == Op::kAdd), effects);
}

const Effects& EffectFinder::own_effects(const Function& function) {
  const auto [entry, is_new] = own_.try_emplace(&function);
  Effects& effects = entry->second;
  if (!is_new) return effects;
  effects.calls_unseen_code = !function.body && function.origin == Function::Origin::kProgram;
  collect(function.body, false, effects);
  for (const ir::Directive& directive : function.directives) {
    effects.changes_mappings |=
        directive.construct == ir::Construct::kEnter || directive.construct == ir::Construct::kExit;
    for (const ir::Item& item : directive.items) {
      for (const Node* node : {&item.address, &item.holder, &item.pointee})
        collect(*node, !item.to_host, effects);
    }
  }
  effects.calls_unseen_code |= effects.callees.erase(nullptr);
  return effects;
}

const Effects& EffectFinder::of(const Function& function) {
  const auto [entry, is_new] = all_.try_emplace(&function);
  Effects& all = entry->second;
  if (!is_new) return all;
  for (std::vector waiting{&function}; !waiting.empty();) {
    const Effects& own = own_effects(*waiting.back());
    waiting.pop_back();
    all.globals.insert_range(own.globals);
    all.changed_globals.insert_range(own.changed_globals);
    all.changes_mappings |= own.changes_mappings;
    all.calls_unseen_code |= own.calls_unseen_code;
    for (const Function* callee : own.callees) {
      if (all.callees.insert(callee).second) waiting.push_back(callee);
    }
  }
  return all;
}

}  // namespace ferry::analysis
