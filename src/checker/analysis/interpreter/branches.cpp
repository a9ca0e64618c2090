// Branches, jumps and scopes.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/interpreter/flags.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/memory/aliases.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Node;
using ir::Op;

// Whether the join with `other` will leave a pointer that may lead to either of two mapped blocks.
bool picks_mapped_data(const Machine& machine, const State& other) {
  return other.is_live && machine.state.is_live &&
         llvm::any_of(moved_pointers(machine.trace, machine.state, other),
                      [&](ObjectId id) { return !machine.look(id).mappings.empty(); });
}

// The specifications forbid a return from within a data region, but some Fortran compilers take it.
void check_return(Machine& machine, const Node& node, const Execution* region) {
  if (!region || !region->site.step || !machine.step ||
      region->site.step->function != machine.step->function ||
      !region->directive->extent.contains(node.span))
    return;
  const std::vector<ir::Item>& items = region->directive->items;
  const auto mapped = std::ranges::find(items, ir::Action::kMap, &ir::Item::action);
  if (mapped == items.end()) return;
  machine.record(
      ExitSkipped{.early_return = machine.site(node.span), .unmapped_by = {&*mapped, region}});
}

}  // namespace

Value Interpreter::evaluate_control(const Node& node) {
  switch (node.op) {
    case Op::kStatement:
      return run_statement(node);
    case Op::kSequence:
      return run_sequence(node);
    case Op::kScope:
      return run_scope(node);
    case Op::kIf:
    case Op::kAnd:
    case Op::kOr:
      return choose(node);
    case Op::kLoop:
    case Op::kCount:
      run_loop(node);
      return {};
    case Op::kJump:
      jump(node);
      return {};
    case Op::kReturn: {
      const Value result = evaluate(node[0]);
      frame().result = either(frame().result, result, machine_.innermost_loop(), machine_.symbols);
      return {};
    }
    case Op::kStop:
      dead_ends_.note(machine_, stack_);
      machine_.state = State::unreachable();
      return {};
    case Op::kCall:
      return calls_.call(node);
    case Op::kMethod:
      return calls_.method(node);
    case Op::kThreads: {
      const llvm::SaveAndRestore began(machine_.threads_began, machine_.tick());
      return evaluate(node[0]);
    }
    case Op::kExclusive: {
      const llvm::SaveAndRestore exclusive(machine_.is_exclusive, true);
      return evaluate(node[0]);
    }
    case Op::kDirective:
      directives_.run(node);
      return {};
    default:
      return {};
  }
}

// Consumes the machine's state.
Interpreter::Arms Interpreter::split(const Node& condition) {
  if (condition.op == Op::kNot) {
    Arms arms = split(condition[0]);
    return {std::move(arms.not_taken), std::move(arms.taken)};
  }
  if (condition.op == Op::kEqual && !machine_.kernel) return split_on_equality(condition);
  if (condition.op != Op::kAnd && condition.op != Op::kOr) {
    Arms arms = split_on(evaluate(condition), condition);
    add_alias(arms.not_taken, *frame().function, condition, Value::integer(0));
    return arms;
  }
  const bool is_and = condition.op == Op::kAnd;
  Arms first = split(condition[0]);
  machine_.state = std::move(is_and ? first.taken : first.not_taken);
  Arms second = split(condition[1]);
  State& shared = is_and ? second.not_taken : second.taken;
  const State& short_cut = is_and ? first.not_taken : first.taken;
  const bool are_two_ways = shared.is_live && short_cut.is_live;
  const bool has_options = llvm::any_of(shared.facts, [&](const Fact& fact) {
    return !llvm::is_contained(short_cut.facts, fact) &&
           mentions_option(fact.subject, machine_.symbols);
  });
  join(machine_, shared, short_cut);
  State& other = is_and ? second.taken : second.not_taken;
  if (!are_two_ways || !other.is_live) return second;
  // The join has dropped the facts of both ways, and yet a choice was made.
  if (std::optional<Fact> both = conjunction(machine_, other, shared)) {
    shared.facts.push_back(both->negated());
    both->is_choice = false;
    other.facts.push_back(*both);
  } else {
    shared.facts.push_back({Polynomial::symbol(
        machine_.symbols.add({.loop = machine_.innermost_loop(), .hides_options = has_options}))});
  }
  return second;
}

Interpreter::Arms Interpreter::split_on_equality(const Node& condition) {
  const Value left = evaluate(condition[0]);
  const Value right = evaluate(condition[1]);
  Arms arms = split_on(apply(machine_, Op::kEqual, left, right), condition);
  const auto is_sure = [&](const Value& value) {
    return value.is_null() || (value.is_address() &&
                               machine_.trace.objects[value.object].kind != Object::Kind::kForeign);
  };
  const ir::Function& function = *frame().function;
  if (!is_sure(left) || is_sure(right)) add_alias(arms.taken, function, condition[0], right);
  if (is_sure(left) || condition[0].op != Op::kLoad || condition[0][0].op == Op::kLocal)
    add_alias(arms.taken, function, condition[1], left);
  return arms;
}

Interpreter::Arms Interpreter::split_on(const Value& value, const Node& condition) {
  if (!machine_.state.is_live) return {State::unreachable(), State::unreachable()};
  Fact fact = machine_.prover().truth_of(truth(machine_, value));
  std::optional<bool> outcome = machine_.prover().decide(fact);
  if (!outcome) outcome = dead_ends_.decide(machine_, fact);
  if (const auto forced = outcome ? std::nullopt : scenarios.take_forced_outcome(condition)) {
    outcome = forced;
    if (!*outcome) fact = fact.negated();
    fact.is_choice = false;
    machine_.assume(fact);
    machine_.premise = fact;
  }
  if (outcome) {
    Arms arms{State::unreachable(), State::unreachable()};
    std::swap(*outcome ? arms.taken : arms.not_taken, machine_.state);
    return arms;
  }
  if (!machine_.kernel && !machine_.varies(fact.subject))
    open_choices_.push_back({&condition, fact});
  State before = machine_.state;
  machine_.assume(fact);
  std::swap(before, machine_.state);
  machine_.assume(fact.negated());
  return {std::move(before), std::exchange(machine_.state, State::unreachable())};
}

// In `n = argc > 1 ? atoi(argv[1]) : 10`, the user can still give `n` any value. So too if it is read
// only where a file exists, or by one rank for all. That is not so after a test of another option,
// which may tie the two together.
void Interpreter::inherit_options(const std::vector<OpenChoice>& choices, SymbolId first) {
  Symbols& symbols = machine_.symbols;
  const auto is_of_launch = [&](SymbolId id) {
    return symbols[id].option == ir::kArgumentCount || symbols[id].option == ir::kRank;
  };
  const auto ties_options = [&](const OpenChoice& choice) {
    return choice.fact.subject.any_symbol([&](SymbolId id) {
      return !is_of_launch(id) && mentions_option(Polynomial::symbol(id), symbols);
    });
  };
  if (choices.empty() || llvm::any_of(choices, ties_options)) return;
  for (SymbolId id = first; id < symbols.count(); ++id) {
    if (symbols[id].kind != Symbol::Kind::kLost) continue;
    for (const Polynomial& source : {symbols[id].left, symbols[id].right}) {
      const std::optional<SymbolId> read = source.as_symbol();
      if (!read || !symbols[*read].option || is_of_launch(*read)) continue;
      symbols[id].option = symbols[*read].option;
      symbols[id].is_free = true;
    }
  }
}

Value Interpreter::choose(const Node& node) {
  if (node.op == Op::kIf) {
    return choose(
        node[0], [&] { return evaluate(node[1]); }, [&] { return evaluate(node[2]); }, false);
  }
  return choose(node, [] { return Value::integer(1); }, [] { return Value::integer(0); }, false);
}

Value Interpreter::choose(const Node& condition, llvm::function_ref<Value()> taken,
                          llvm::function_ref<Value()> not_taken, bool is_switch) {
  open_choices_.clear();
  Arms arms = split(condition);
  if (!arms.taken.is_live || !arms.not_taken.is_live) {
    const bool is_taken = arms.taken.is_live;
    machine_.state = std::move(is_taken ? arms.taken : arms.not_taken);
    return machine_.state.is_live ? (is_taken ? taken : not_taken)() : Value{};
  }
  const auto choices = std::move(open_choices_);
  const unsigned jumps_before = jumps_made_;
  const unsigned operations_before = machine_.data_operations;
  const bool is_probe = llvm::any_of(arms.taken.facts, [&](const Fact& fact) {
    return fact.subject.any_symbol([&](SymbolId id) { return machine_.symbols[id].is_probe; });
  });
  const std::optional<Fact> test = parting_test(machine_, arms.taken, arms.not_taken);
  std::vector<Fact> common = arms.taken.facts;
  std::erase_if(common,
                [&](const Fact& fact) { return !llvm::is_contained(arms.not_taken.facts, fact); });

  machine_.state = std::move(arms.taken);
  const Value first = taken();
  std::swap(machine_.state, arms.not_taken);
  const Value second = not_taken();
  const State& other = arms.not_taken;
  const bool other_ends_program =
      machine_.state.is_live != other.is_live && jumps_made_ == jumps_before;
  const bool picks_data = !choices.empty() && picks_mapped_data(machine_, other);
  const unsigned losses_before = machine_.lossy_joins;
  const SymbolId first_joined = machine_.symbols.count();
  join(machine_, machine_.state, other);
  for (Fact& fact : machine_.state.facts) {
    if (other_ends_program && !llvm::is_contained(common, fact)) fact.is_choice = false;
  }
  if (picks_data ||
      (machine_.lossy_joins != losses_before && machine_.data_operations != operations_before)) {
    for (const OpenChoice& choice : choices) scenarios.offer(choice, is_switch, machine_.symbols);
  }
  Value result = either_by(machine_, test, first, second);
  inherit_options(choices, first_joined);
  if (const auto id = result.number.as_symbol(); id && is_probe && result != first)
    machine_.symbols[*id].is_probe = true;
  return result;
}

Value Interpreter::run_sequence(const Node& node) {
  Value last;
  for (const Node& operand : node.operands) {
    if (operand.op == Op::kLabel) {
      arrive(operand.value);
    } else {
      last = evaluate(operand);
    }
  }
  return last;
}

Value Interpreter::run_statement(const Node& node) {
  if (machine_.kernel) return evaluate(node[0]);  // nothing is ever inserted into device code
  const llvm::SaveAndRestore current(machine_.step, &stack_.begin_step(node));
  return evaluate(node[0]);
}

void Interpreter::with_cleanup(llvm::function_ref<void()> body,
                               llvm::function_ref<void()> cleanup) {
  Jumps earlier = std::exchange(frame().jumps, {});
  body();
  Jumps leaving = std::exchange(frame().jumps, {});
  if (machine_.state.is_live) cleanup();
  for (auto& [label, state] : leaving) {
    std::swap(state, machine_.state);
    if (machine_.state.is_live) cleanup();
    std::swap(state, machine_.state);
  }
  merge_jumps(earlier, leaving);
  frame().jumps = std::move(earlier);
}

Value Interpreter::run_scope(const Node& node) {
  Value result;
  with_cleanup([&] { result = evaluate(node[0]); }, [&] { evaluate(node[1]); });
  return result;
}

void Interpreter::merge_jumps(Jumps& into, const Jumps& from) {
  for (const auto& [label, state] : from) {
    join(machine_, into.try_emplace(label, State::unreachable()).first->second, state);
  }
}

void Interpreter::jump(const Node& node) {
  ++jumps_made_;
  if (node.value == ir::kReturnLabel && !machine_.kernel) {
    calls_.note_return(node);
    check_return(machine_, node, directives_.innermost_region());
  }
  merge_jumps(frame().jumps, {{node.value, std::exchange(machine_.state, State::unreachable())}});
}

void Interpreter::arrive(std::int64_t label) {
  if (const auto waiting = frame().jumps.extract(label))
    join(machine_, machine_.state, waiting.mapped());
}

}  // namespace ferry::analysis
