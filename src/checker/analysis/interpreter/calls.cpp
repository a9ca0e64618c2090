#include "checker/analysis/interpreter/calls.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/memory.h"
#include "checker/ir/build.h"

namespace ferry::analysis {
namespace {

using ir::Function;
using ir::Node;

bool leads_to_same_data(const Value& left, const Value& right) {
  return left.targets() == right.targets() && left.functions == right.functions;
}

// A number, or the address of a variable that holds one, as Fortran passes them.
bool is_number(const Machine& machine, const Value& argument) {
  if (!argument.is_address()) return !argument.points_somewhere();
  const Object& object = machine.trace.objects[argument.object];
  const ObjectState& state = machine.look(argument.object);
  const auto size = state.size ? machine.symbols.value_of(*state.size) : std::nullopt;
  return object.kind == Object::Kind::kLocal && !state.was_mapped && size &&
         *size <= ir::kPointerSize && pointees(state.contents).empty();
}

// Makes unknown the numbers that change from one activation to the next, as a level does.
void widen_arguments(Machine& machine, std::vector<Value>& arguments,
                     const std::vector<Value>& previous) {
  for (const auto& [argument, before] : llvm::zip(arguments, previous)) {
    if (argument == before) continue;
    if (argument.is_integer()) {
      argument = Value::integer(machine.lost());
    } else if (argument.is_address() && is_number(machine, argument)) {
      scramble(machine, argument.object, Region::anywhere());
    } else if (argument.is_address() && leads_to_same_data(argument, before) &&
               argument.number != before.number) {
      argument.number = machine.lost();
    }
  }
}

// What has unmapped the object since that time. A local variable is gone by its function's end.
Clause exit_of(const Trace& trace, const State& at_end, ObjectId id, Time since) {
  Clause exit;
  if (const ObjectState* object = at_end.objects.find(id)) {
    if (object->mappings.empty()) exit = object->unmapped_by;
  } else if (trace.objects[id].variable) {
    for (const auto& event : llvm::reverse(trace.events)) {
      const auto* unmapped = std::get_if<Unmapped>(event.get());
      if (!unmapped || (unmapped->object != id && unmapped->clause.execution->site.time >= since))
        continue;
      exit = unmapped->clause;
      break;
    }
  }
  return exit && exit.execution->site.time >= since ? exit : Clause{};
}

}  // namespace

Calls::Calls(Interpreter& interpreter)
    : interpreter_(interpreter),
      machine_(interpreter.machine()),
      stack_(interpreter.stack()),
      program_(machine_.trace.program),
      effort_(interpreter.effort) {}

void Calls::forget_since(Time time, std::size_t functions, bool keeps_repeats) {
  repeats_.forget_since(time, keeps_repeats);
  while (!keeps_repeats && entered_.size() > functions) entered_.pop_back();
}

void Calls::start_at(const Function& root) {
  std::vector<Value> arguments;
  for (const ir::Variable& parameter : llvm::ArrayRef(root.variables).take_front(root.parameters)) {
    const SymbolId input = machine_.symbols.input(0);
    if (root.is_entry && arguments.empty()) machine_.symbols[input].option = ir::kArgumentCount;
    const bool is_pointer =
        parameter.is_reference || program_.type(parameter.type).kind == ir::Type::Kind::kPointer;
    arguments.push_back(is_pointer ? Value::address(machine_.trace.foreign(input, false))
                                   : Value::integer(Polynomial::symbol(input)));
    arguments.back().may_be_null =
        parameter.is_optional || (is_pointer && !parameter.is_reference && !parameter.is_self);
  }
  enter_function(root, arguments);
}

Value Calls::call(const Node& node) {
  const Value callee = interpreter_.evaluate(node[0]);
  std::vector<Value> arguments;
  for (const Node& argument : llvm::drop_begin(node.operands))
    arguments.push_back(interpreter_.named(interpreter_.evaluate(argument), &argument));
  if (!machine_.state.is_live) return {};
  if (callee.functions.empty() || callee.functions.size() > limits::kMostAlternatives)
    return call_unknown(node, arguments);
  if (machine_.kernel) check_indirect_call(node, callee, node[0].op == ir::Op::kMethod);
  if (callee.functions.size() > 1) return call_each(node, callee, arguments);
  return call_function(make_call(node, callee.functions.front(), std::move(arguments)));
}

Value Calls::call_function(const Call& call) {
  const Function& callee = *call.callee;
  if (machine_.kernel) check_device_call(call.node, callee);
  if (!callee.body) {
    for (const Value& argument : call.arguments) pass_over_callbacks(call, argument);
    return call_unseen(machine_, call, LossKind::kUnseenCall);
  }
  if (const Frame* previous = stack_.last_frame_of(&callee)) return recurse(call, *previous);
  const auto cost = effort_.costs.find(&callee);
  const bool is_costly = cost != effort_.costs.end() && cost->second >= limits::kCheapCall;
  const bool is_left_out = stack_.frames().size() >= limits::kDeepestCall ||
                           (interpreter_.scenarios.is(Scenario::Kind::kAlone) && !machine_.kernel &&
                            !effort_.budget.is_quick(callee));
  if (!is_costly && !is_left_out) return follow(call);

  const summaries::Summary& summary = summary_of(call);
  if (std::optional<Value> result = machine_.kernel ? std::nullopt : repeats_.skip(call, summary))
    return std::move(*result);
  if (stack_.frames().size() >= limits::kDeepestCall)
    note_passed_over(call.node, call.callee, LossKind::kConstruct);
  if (is_left_out || !is_worth_following(call, summary))
    return step_over(machine_, summary, call, LossKind::kCostlyCall);
  State entry = machine_.state;
  const Time began = machine_.tick();
  const std::uint64_t full_cost = cost->second;
  const unsigned faults = machine_.faults;
  Value result = follow(call);
  effort_.costs[&callee] =
      std::max(effort_.costs[&callee], full_cost);  // though it skipped repeats
  if (!machine_.kernel)
    repeats_.remember(call, summary, std::move(entry), began, result, machine_.faults != faults);
  return result;
}

Value Calls::follow(const Call& call) {
  const llvm::SaveAndRestore current(machine_.step, &stack_.begin_step(call.node));
  const std::uint64_t work_before = interpreter_.work();
  Value result = enter_function(*call.callee, call.arguments);
  ++visits_[&call.node];
  effort_.costs[call.callee] = interpreter_.work() - work_before;
  return result;
}

// A recursion is followed while known numbers steer it. Then comes one last activation, in which the
// numbers that change are unknown. If that calls itself on the same data, the deeper calls can do
// nothing that it does not, and so that path is dropped.
Value Calls::recurse(const Call& call, const Frame& previous) {
  const summaries::Summary& summary = summary_of(call);
  const auto give_up = [&] {
    return step_over(machine_, summary, call,
                     machine_.kernel ? LossKind::kNone : LossKind::kRecursion);
  };
  if (machine_.kernel || interpreter_.work() > effort_.allowance ||
      stack_.frames().size() >= limits::kDeepestCall || !is_relevant(machine_, summary, call))
    return give_up();
  const auto is_like = [&](const Value& one, const Value& other) {
    return leads_to_same_data(one, other) ||
           (is_number(machine_, one) && is_number(machine_, other));
  };
  if (previous.is_last) {
    if (!std::ranges::equal(call.arguments, previous.arguments, is_like) || !summary.maps.empty())
      return give_up();
    machine_.state = State::unreachable();
    return {};
  }
  const bool is_steered = machine_.choices().size() <= previous.choices;
  if (previous.activation <
      (is_steered ? limits::kDeepestRecursion : limits::kDeepestOpenRecursion))
    return follow(call);

  const State before = machine_.state;
  std::vector<Value> arguments = call.arguments;
  widen_arguments(machine_, arguments, previous.arguments);
  const auto havoc_numbers = [&] {
    for (const ObjectId id : objects_of(machine_, summary.writes, call))
      scramble(machine_, id, Region::anywhere());
  };
  havoc_numbers();
  const llvm::SaveAndRestore current(machine_.step, &stack_.begin_step(call.node));
  const Value result = enter_function(*call.callee, arguments, true);
  if (!machine_.state.is_live) {
    machine_.state = before;
    return give_up();
  }
  machine_.state.facts = before.facts;
  havoc_numbers();
  return result.is_integer() ? Value::integer(machine_.lost()) : result;
}

// Work is saved first where that costs no knowledge, and so it lasts for the calls that need it.
bool Calls::is_worth_following(const Call& call, const summaries::Summary& summary) const {
  if (!entered_.contains(call.callee) && !effort_.entered.contains(call.callee)) return true;
  const auto visits = visits_.find(&call.node);
  const bool is_familiar =
      visits != visits_.end() && visits->second >= limits::kContextsPerCostlyCall;
  if (machine_.kernel) return !is_familiar;
  const std::uint64_t work = interpreter_.work();
  if (!is_familiar && work < effort_.allowance / limits::kThrift) return true;
  if (work >= effort_.allowance) return false;
  const Price price = price_of_stepping_over(machine_, summary, call);
  return price == Price::kMuch || (price == Price::kLittle && !is_familiar) ||
         visits == visits_.end();
}

// The callee's summary has the functions that it calls through a pointer, but not those that it
// hands on to a library.
const summaries::Summary& Calls::summary_of(const Call& call) const {
  std::vector<const Function*> callbacks;
  for (const Value& argument : call.arguments) {
    if (argument.kind != Value::Kind::kFunction) continue;
    if (argument.functions.empty()) callbacks.push_back(nullptr);
    llvm::append_range(callbacks, argument.functions);
  }
  return effort_.summaries.of(*call.callee, std::move(callbacks));
}

Value Calls::enter_function(const Function& function, const std::vector<Value>& arguments,
                            bool is_last) {
  entered_.insert(&function);
  const Frame* previous = stack_.last_frame_of(&function);
  stack_.push({&function, machine_.kernel != nullptr, previous ? previous->activation + 1 : 0,
               arguments, machine_.choices().size(), is_last});
  // Aliases are known by their form, which is the same in each activation.
  if (previous) machine_.state.aliases.clear();
  const std::vector<Fact> facts = machine_.state.facts;
  for (std::uint32_t index = 0; index < function.parameters; ++index) {
    const ir::Variable& parameter = function.variables[index];
    const std::int64_t size =
        parameter.is_reference ? sizeof(void*) : program_.type(parameter.type).size;
    const ObjectId id = stack_.local(index);
    machine_.begin_life(id, size);
    store(machine_, Value::address(id), size,
          index < arguments.size() ? arguments[index] : Value{});
  }
  interpreter_.evaluate(function.body);
  if (machine_.state.is_live && !machine_.kernel) note_return(function.body);
  check_early_returns();
  interpreter_.arrive(ir::kReturnLabel);
  if (machine_.state.is_live) {
    for (std::uint32_t index = 0; index < function.parameters; ++index) {
      machine_.state.objects.erase(stack_.local(index));
    }
    for (Fact& fact : machine_.state.facts) fact.is_choice &= llvm::is_contained(facts, fact);
  }
  std::erase_if(machine_.state.aliases,
                [&](const Alias& alias) { return alias.function == &function; });
  Value result =
      stack_.top().result.kind == Value::Kind::kUnset ? Value{} : std::move(stack_.top().result);
  stack_.pop();
  return result;
}

void Calls::note_return(const Node& node) {
  const Function& function = *stack_.top().function;
  if (function.is_entry || machine_.data_operations == 0) return;
  auto& returns = stack_.top().early_returns;
  std::erase_if(returns, [&](const auto& earlier) { return earlier.first.span == node.span; });
  if (returns.size() >= limits::kMostEarlyReturns) returns.pop_back();
  returns.emplace_back(machine_.site(node.span), machine_.state);
}

// Compares each return with the last, at which the function has done all its work.
void Calls::check_early_returns() {
  const auto& returns = stack_.top().early_returns;
  if (returns.size() < 2) return;
  const Time began = machine_.step ? machine_.step->began : 0;
  const State& last = returns.back().second;
  for (const auto& [site, state] : llvm::drop_end(returns)) {
    state.objects.for_each_difference(last.objects, [&](ObjectId id) {
      const ObjectState* early = state.objects.find(id);
      if (!early || early->mappings.empty()) return;
      const Clause exit = exit_of(machine_.trace, last, id, site.time);
      if (!exit) return;
      for (const Mapping& mapping : early->mappings) {
        if (mapping.dynamic == 0 || mapping.holds_only_pointer ||
            mapping.entered_by.execution->site.time < began)
          continue;
        machine_.record(ExitSkipped{site, id, mapping, exit, state});
      }
    });
  }
}

// An internal procedure can reach the variables of its host, also if it is passed to be called back.
Call Calls::make_call(const Node& node, const Function* callee, std::vector<Value> arguments) {
  Call call{node, callee, std::move(arguments)};
  const auto add_variables = [&](const Function* inner) {
    const Frame* host =
        inner && inner->host ? stack_.last_frame_of(program_.function(inner->host)) : nullptr;
    for (std::size_t number = 0; host && number < host->function->variables.size(); ++number) {
      const ObjectId id = machine_.trace.local(*host->function, number, host->activation);
      if (machine_.state.objects.find(id)) call.host_variables.push_back(id);
    }
  };
  add_variables(callee);
  for (const Value& argument : call.arguments)
    std::ranges::for_each(argument.functions, add_variables);
  return call;
}

}  // namespace ferry::analysis
