// Shows that a section is right for every caller, path and value of a macro.
//
// The trace that finds a mistake has one caller's values in it. There, in
//
//     #pragma acc parallel loop copy(x)
//     for (int i = 0; i < n + 2 * GHOST; i++) x[i] += 2;
//
// both x[0:n] and x[0:100] may be right. So the function is followed once more, with its arguments and
// its macros left open, and only what holds in that trace is certain. If the section depends on what
// the callers allocate, the whole program is followed in that way, and must reach every call.
#include <llvm/ADT/StringRef.h>

#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

// Other macros may bring in code that no trace has seen.
bool has_conditional_code(const Evidence& evidence, const ir::Span& span) {
  for (llvm::StringRef rest = evidence.sources.text(span); rest.contains('#');) {
    rest = rest.split('#').second.ltrim();
    if (rest.starts_with("if")) return true;
  }
  return false;
}

bool has_every_call(const Evidence& general, const ir::Directive& directive) {
  std::map<const ir::Function*, std::set<const ir::Node*>> calls;
  for (const Execution* run : general.runs_of(directive)) {
    for (const Step* step = run->site.step; step; step = step->outer) {
      if (step->node->op != ir::Op::kCall) continue;
      const ir::Function* callee = callee_of(*step, general.trace.program);
      if (!callee || has_conditional_code(general, step->function->declaration)) return false;
      calls[callee].insert(step->node);
    }
  }
  return llvm::all_of(calls, [&](const auto& entry) {
    return entry.second.size() == general.references_to(*entry.first);
  });
}

bool calls_unseen_code(const ir::Program& program, const ir::Node& code,
                       std::set<const ir::Function*>& seen) {
  if (code.op == ir::Op::kCall) {
    const ir::Function* callee =
        code[0].op == ir::Op::kFunction ? program.function(code[0].value) : nullptr;
    if (!callee || (!callee->body && callee->origin == ir::Function::Origin::kProgram)) return true;
    if (seen.insert(callee).second && calls_unseen_code(program, callee->body, seen)) return true;
  }
  return llvm::any_of(code.operands,
                      [&](const ir::Node& part) { return calls_unseen_code(program, part, seen); });
}

}  // namespace

bool holds_in_general(const Evidence& evidence, const Execution& execution,
                      llvm::function_ref<bool(const Evidence&)> holds) {
  const ir::Directive& directive = *execution.directive;
  if (!execution.site.step) return false;
  const ir::Span body{directive.extent.file, directive.span.end, directive.extent.end};
  // An `#endif` that only closes the directive's own `#if` hides nothing.
  if (has_conditional_code(evidence, body)) return false;
  const ir::Function& function = *execution.site.step->function;
  const Evidence* alone = evidence.in_general(function);
  if (alone && !alone->runs_of(directive).empty() && holds(*alone)) return true;
  const ir::Function& root = evidence.trace.root;
  const Evidence* whole = root.is_entry && &root != &function ? evidence.in_general(root) : nullptr;
  return whole && !whole->runs_of(directive).empty() && has_every_call(*whole, directive) &&
         holds(*whole);
}

Time end_of_life(const Evidence& evidence, const Clause& clause) {
  return is_structured(clause) ? end_of(evidence, *clause.execution) : ~Time{0};
}

bool has_all_uses(const Evidence& evidence, const Clause& clause) {
  const ir::Function& root = evidence.trace.root;
  if (!is_structured(clause) && !root.is_entry) return false;
  const Time end = end_of_life(evidence, clause);
  const auto may_be_one = [&](const Unjudged* access) {
    const LossKind kind = access->loss->kind;
    return time_of(clause) <= access->site.time && access->site.time <= end &&
           (is_gap(kind) || kind == LossKind::kUnknownPointer || kind == LossKind::kOneOfSeveral);
  };
  std::set<const ir::Function*> seen;
  const ir::Node& code = is_structured(clause) ? *clause.execution->site.step->node : root.body;
  return llvm::none_of(evidence.all<Unjudged>(), may_be_one) &&
         !calls_unseen_code(evidence.trace.program, code, seen);
}

bool names_all_in_each_run(const Evidence& evidence, const Execution& execution, const Data& data) {
  if (data.is_whole()) return true;
  return llvm::all_of(evidence.runs_of(*execution.directive), [&](const Execution* run) {
    const Names names = evidence.names(*run, Purpose::kMessage);
    const std::optional<Value> base = names.base_of(data.name);
    const auto whole = base ? whole_object(evidence, run->before, base->object) : std::nullopt;
    const auto there = base && whole ? names.data(base->object, *whole) : std::nullopt;
    return !there || there->is_whole() || syntax::subscript(*there) == syntax::subscript(data);
  });
}

}  // namespace ferry::fixes
