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
#include <llvm/ADT/StringExtras.h>

#include "checker/fixes/fixes.h"
#include "checker/report/scanning.h"

namespace ferry::fixes {
namespace {

using report::Conditional;
using report::conditional_of;
using report::words_of;

// Such as an index macro that an #if defines in one way or another.
bool uses_variable_macro(const Evidence& evidence, const ir::Span& span) {
  const ir::Unit& unit = evidence.trace.program.reader_of(span.file);
  return llvm::any_of(words_of(evidence.sources.text(span)), [&](const auto& word) {
    if (word.second != '(') return false;
    const std::string definition = "define " + word.first.str() + "(";
    std::size_t count = 0;
    for (const ir::Id file : llvm::make_first_range(unit.files))
      count += llvm::StringRef(evidence.sources.text(file)).count(definition);
    return count > 1;
  });
}

// Other macros may bring in code that no trace has seen. A test for the model only guards directives.
bool has_conditional_code(const Evidence& evidence, const ir::Span& span) {
  for (const llvm::StringRef line : llvm::split(evidence.sources.text(span), '\n')) {
    if (conditional_of(line) == Conditional::kIf && !line.contains("_OPENACC") &&
        !line.contains("_OPENMP"))
      return true;
  }
  return span && uses_variable_macro(evidence, span);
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

// Walks some code and all that it calls.
class Survey {
 public:
  Survey(const Evidence& evidence, const ir::Node& code) : evidence_(evidence) {
    visit(code, false);
  }

  bool is_whole = true;          // no other build has more of it
  std::set<ir::Span> unguarded;  // the places that no test leads past

 private:
  // Returns whether it may jump past what follows.
  bool visit(const ir::Node& code, bool is_guarded) {
    if (code.op == ir::Op::kCall) visit_callee(code[0], is_guarded);
    if (!is_guarded) unguarded.insert(code.span);
    const bool tests = llvm::is_contained({ir::Op::kIf, ir::Op::kAnd, ir::Op::kOr}, code.op);
    bool jumps = code.op == ir::Op::kJump;
    for (const auto& [index, part] : llvm::enumerate(code.operands))
      jumps |= visit(part, is_guarded || jumps || (tests && index > 0));
    return jumps;
  }

  void visit_callee(const ir::Node& name, bool is_guarded) {
    const ir::Function* callee =
        name.op == ir::Op::kFunction ? evidence_.trace.program.function(name.value) : nullptr;
    const bool is_own = callee && callee->origin == ir::Function::Origin::kProgram;
    if (!callee ||
        (is_own && (!callee->body || has_conditional_code(evidence_, callee->declaration)))) {
      is_whole = false;
    } else if (seen_.emplace(callee, is_guarded).second) {
      visit(callee->body, is_guarded);
    }
  }

  const Evidence& evidence_;
  std::set<std::pair<const ir::Function*, bool>> seen_;
};

}  // namespace

bool holds_in_general(const Evidence& evidence, const Execution& execution,
                      llvm::function_ref<bool(const Evidence&)> holds) {
  const ir::Directive& directive = *execution.directive;
  if (!execution.site.step) return false;
  const ir::Function& function = *execution.site.step->function;
  ir::Span up_to_end = function.declaration;
  if (up_to_end.contains(directive.extent)) up_to_end.end = directive.extent.end;
  if (has_conditional_code(evidence, up_to_end)) return false;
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

bool is_sure_hull(const Evidence& evidence, const Clause& clause, ObjectId object,
                  const Region& hull) {
  const ir::Function& root = evidence.trace.root;
  if (!is_structured(clause) && !root.is_entry) return false;
  const Time end = end_of_life(evidence, clause);
  const auto may_be_one = [&](const Unjudged* access) {
    const LossKind kind = access->loss->kind;
    return time_of(clause) <= access->last && access->site.time <= end &&
           (is_gap(kind) || kind == LossKind::kUnknownPointer || kind == LossKind::kOneOfSeveral);
  };
  const Survey survey(evidence,
                      is_structured(clause) ? *clause.execution->site.step->node : root.body);
  if (!survey.is_whole || llvm::any_of(evidence.all<Unjudged>(), may_be_one)) return false;
  // A caller for which a test fails may pass a shorter array.
  bool reaches_start = false;
  bool reaches_end = false;
  for (const Event* event : evidence.history(object)) {
    const Use* use = device_use(*event);
    // A stride that is passed in may be negative.
    const auto has_open_stride = [](const Region::Repeat& repeat) {
      return !repeat.stride.is_constant();
    };
    if (use && llvm::any_of(use->region.repeats, has_open_stride)) return false;
    if (!use || !survey.unguarded.contains(use->site.span)) continue;
    reaches_start |= evidence.prover().equal(use->region.start, hull.start);
    reaches_end |= evidence.prover().equal(use->region.end(), hull.end());
  }
  return reaches_start && reaches_end;
}

bool has_only_own_numbers(const Evidence& evidence, const Clause& clause, const Data& section) {
  const ir::Span& code = is_structured(clause) ? directive_of(clause).extent
                                               : clause.execution->site.step->function->declaration;
  const auto written = words_of(evidence.sources.text(code));
  const std::string subscript = syntax::subscript(section);
  return llvm::all_of(llvm::make_first_range(words_of(subscript)), [&](llvm::StringRef word) {
    // Offsets such as -1 and +1 add up.
    const bool is_halo = word == "2" && !llvm::StringRef(subscript).contains("2 *");
    return !llvm::isDigit(word.front()) || word == "0" || word == "1" || is_halo ||
           llvm::is_contained(llvm::make_first_range(written), word);
  });
}

bool is_in_every_build(const Evidence& evidence, const ir::Function& function,
                       const ir::Span& place, const ir::Span& earlier) {
  ir::Span before = function.declaration;
  if (!before.contains(place)) return false;
  if (before.contains(earlier) && earlier.end <= place.begin) before.begin = earlier.end;
  before.end = place.begin;
  int depth = 0;
  for (const llvm::StringRef line : llvm::split(evidence.sources.text(before), '\n')) {
    if (depth == 0 && conditional_of(line) == Conditional::kElse) ++depth;
    depth = std::max(depth + report::nesting_of(line), 0);
  }
  return depth == 0;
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
