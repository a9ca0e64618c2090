// Calls: into functions that can be seen, and to those that cannot.
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/queues.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Function;
using ir::Node;

bool lacks_routine_directive(const ir::Unit& caller, const Function& callee) {
  if (callee.has_source) return false;
  const auto declared = std::ranges::find(caller.functions, callee.id, &Function::id);
  return declared != caller.functions.end() && declared->needs_directive && !declared->on_device;
}

// Code that is not followed can reach the object.
void give_up_on(Machine& machine, ObjectId id, bool may_map) {
  (may_map ? forget_presence : forget_values)(machine, id);
  scramble(machine, id, Region::anywhere());
  const bool may_be_replaced = may_map && machine.trace.objects[id].kind == Object::Kind::kHeap;
  if (may_be_replaced && !machine.look(id).is_lost) machine.edit(id).size.reset();
}

}  // namespace

void Interpreter::run() {
  const Function& root = machine_.trace.root;
  if (root.is_entry) {
    for (const ir::Global* global : program_.globals()) {
      if (!global->initializer) continue;
      frames_.push_back({&program_.unit(global->unit).startup});
      evaluate(global->initializer);
      frames_.pop_back();
      // The device's copy has the initial value too.
      if (machine_.state.is_live) machine_.edit(machine_.trace.global(global->id)).marks.clear();
    }
  }
  std::vector<Value> arguments;
  for (const ir::Variable& parameter : llvm::ArrayRef(root.variables).take_front(root.parameters)) {
    const SymbolId input = machine_.symbols.input(0);
    const bool is_pointer =
        parameter.is_reference || program_.type(parameter.type).kind == ir::Type::Kind::kPointer;
    arguments.push_back(is_pointer ? Value::address(machine_.trace.foreign(input, false))
                                   : Value::integer(Polynomial::symbol(input)));
    arguments.back().may_be_null =
        parameter.is_optional || (is_pointer && !parameter.is_reference && !parameter.is_self);
  }
  enter_function(root, arguments);
}

Value Interpreter::call(const Node& node) {
  const Function* callee = evaluate(node[0]).function;
  std::vector<Value> arguments;
  for (const Node& argument : llvm::drop_begin(node.operands))
    arguments.push_back(named(evaluate(argument), &argument));
  if (!machine_.state.is_live) return {};
  const bool recurses =
      callee && llvm::any_of(frames_, [&](const Frame& frame) { return frame.function == callee; });
  if (callee && machine_.kernel) check_device_call(node, *callee);
  if (!callee || !callee->body || recurses) return call_unseen(node, callee, arguments);
  if (!is_worth_following(node, *callee)) return pass_over(node, *callee, arguments);

  const Step& step =
      machine_.trace.steps.emplace_back(machine_.step, &node, frame().function, machine_.tick());
  const llvm::SaveAndRestore current(machine_.step, &step);
  const std::uint64_t work_before = work_;
  Value result = enter_function(*callee, arguments);
  ++visits_[&node];
  effort_.costs[callee] = work_ - work_before;
  return result;
}

bool Interpreter::is_worth_following(const Node& node, const Function& callee) const {
  if (frames_.size() >= limits::kDeepestCall) return false;
  const auto cost = effort_.costs.find(&callee);
  if (cost == effort_.costs.end() || cost->second < limits::kCheapCall) return true;
  if (!entered_.contains(&callee) && !effort_.entered.contains(&callee)) return true;
  const auto visits = visits_.find(&node);
  if (visits != visits_.end() && visits->second >= limits::kContextsPerCostlyCall) return false;
  return machine_.kernel || work_ < effort_.allowance;
}

void Interpreter::check_device_call(const Node& node, const Function& callee) {
  const Site site = machine_.site(node.span);
  if (llvm::any_of(frames_, [&](const Frame& frame) {
        return frame.on_device && frame.function == &callee;
      })) {
    machine_.report(DeviceRecursion{site, &callee, machine_.kernel});
  }
  const bool is_seen_by_caller = callee.is_inline || callee.unit == frame().function->unit;
  const bool is_missing = callee.body ? !(callee.follows_callers && is_seen_by_caller)
                                      : callee.origin == Function::Origin::kHostLibrary;
  if ((is_missing || lacks_routine_directive(program_.unit(frame().function->unit), callee)) &&
      !callee.on_device && !program_.lost_declarations()) {
    machine_.report(NotOnDevice{site, &callee, nullptr, machine_.kernel});
  }
}

Value Interpreter::enter_function(const Function& function, const std::vector<Value>& arguments) {
  entered_.insert(&function);
  frames_.push_back({&function, machine_.kernel != nullptr});
  const std::vector<Fact> facts = machine_.state.facts;
  for (std::uint32_t index = 0; index < function.parameters; ++index) {
    const ir::Variable& parameter = function.variables[index];
    const std::int64_t size =
        parameter.is_reference ? sizeof(void*) : program_.type(parameter.type).size;
    const ObjectId id = machine_.trace.local(function, index);
    machine_.begin_life(id, size);
    store(machine_, Value::address(id), size,
          index < arguments.size() ? arguments[index] : Value{});
  }
  evaluate(function.body);
  if (machine_.state.is_live && !machine_.kernel) note_return(function.body);
  check_early_returns();
  arrive(ir::kReturnLabel);
  if (machine_.state.is_live) {
    for (std::uint32_t index = 0; index < function.parameters; ++index) {
      machine_.state.objects.erase(machine_.trace.local(function, index));
    }
    for (Fact& fact : machine_.state.facts) fact.is_choice &= llvm::is_contained(facts, fact);
  }
  std::erase_if(machine_.state.aliases,
                [&](const Alias& alias) { return alias.function == &function; });
  Value result = frame().result.kind == Value::Kind::kUnset ? Value{} : std::move(frame().result);
  frames_.pop_back();
  return result;
}

void Interpreter::note_return(const Node& node) {
  const Function& function = *frame().function;
  if (function.is_entry || machine_.data_operations == 0) return;
  auto& returns = frame().early_returns;
  std::erase_if(returns, [&](const auto& earlier) { return earlier.first.span == node.span; });
  if (returns.size() >= limits::kMostEarlyReturns) returns.pop_back();
  returns.emplace_back(machine_.site(node.span), machine_.state);
}

// Compares each return with the last, at which the function has done all its work.
void Interpreter::check_early_returns() {
  const auto& returns = frame().early_returns;
  if (returns.size() < 2) return;
  const Time began = machine_.step ? machine_.step->began : 0;
  const State& last = returns.back().second;
  for (const auto& [site, state] : llvm::drop_end(returns)) {
    state.objects.for_each_difference(last.objects, [&](ObjectId id) {
      const ObjectState* early = state.objects.find(id);
      const ObjectState* late = last.objects.find(id);
      if (!early || !late || !late->unmapped_by || !late->mappings.empty()) return;
      if (late->unmapped_by.execution->site.time < site.time) return;
      for (const Mapping& mapping : early->mappings) {
        if (mapping.dynamic == 0 || mapping.holds_only_pointer ||
            mapping.entered_by.execution->site.time < began)
          continue;
        machine_.record(ExitSkipped{site, id, mapping, late->unmapped_by, state});
      }
    });
  }
}

// An internal procedure can reach the variables of its host.
std::vector<ObjectId> Interpreter::host_variables(const Function* inner) {
  const Function* host = inner && inner->host ? program_.function(inner->host) : nullptr;
  std::vector<ObjectId> alive;
  for (std::size_t number = 0; host && number < host->variables.size(); ++number) {
    const ObjectId id = machine_.trace.local(*host, number);
    if (machine_.state.objects.find(id)) alive.push_back(id);
  }
  return alive;
}

Value Interpreter::call_unseen(const Node& node, const Function* callee,
                               const std::vector<Value>& arguments) {
  const bool is_library = callee && callee->origin != Function::Origin::kProgram;
  const bool may_map = !is_library && !machine_.kernel;
  std::vector<ObjectId> given = host_variables(callee);
  bool has_callback = false;
  for (const Value& argument : arguments) {
    llvm::append_range(given, argument.targets());
    llvm::append_range(given, host_variables(argument.function));
    has_callback |= argument.kind == Value::Kind::kFunction;
  }
  if (may_map || has_callback) {
    const bool sees_all_globals = !callee || callee->has_source || has_callback;
    std::vector<ObjectId>& exposed = machine_.state.exposed;
    std::erase_if(exposed, [&](ObjectId id) { return !machine_.trace.find(machine_.state, id); });
    for (const ObjectId id : given) {
      const bool outlasts_call =
          machine_.trace.objects[id].kind != Object::Kind::kLocal || machine_.look(id).was_mapped;
      if (outlasts_call && !llvm::is_contained(exposed, id)) exposed.push_back(id);
    }
    llvm::append_range(given, exposed);
    for (const ir::Global* global : program_.globals()) {
      if (!global->is_constant && (global->is_exported || sees_all_globals))
        given.push_back(machine_.trace.global(global->id));
    }
    await_all(machine_, {});
    machine_.state.aliases.clear();
    machine_.state.freed.clear();
  }
  for (const ObjectId id : reachable(machine_, std::move(given))) give_up_on(machine_, id, may_map);
  return unknown_result(node, is_library, arguments);
}

Value Interpreter::pass_over(const Node& node, const Function& callee,
                             const std::vector<Value>& arguments) {
  const Effects& effects = effort_.effects.of(callee);
  const auto is_function = [](const Value& value) { return value.kind == Value::Kind::kFunction; };
  if (machine_.kernel || effects.calls_unseen_code || llvm::any_of(arguments, is_function))
    return call_unseen(node, &callee, arguments);
  std::vector<ObjectId> given = host_variables(&callee);
  for (const Value& argument : arguments) llvm::append_range(given, argument.targets());
  for (const ir::Id id : effects.globals) {
    const ObjectId global = machine_.trace.global(id);
    if (effects.changed_globals.contains(id)) {
      given.push_back(global);
      continue;
    }
    (effects.changes_mappings ? forget_presence : forget_values)(machine_, global);
    llvm::append_range(given, pointees(machine_.look(global).contents));
  }
  await_all(machine_, {});
  machine_.state.aliases.clear();
  machine_.state.freed.clear();
  for (const ObjectId id : reachable(machine_, std::move(given)))
    give_up_on(machine_, id, effects.changes_mappings);
  return unknown_result(node, false, arguments);
}

Value Interpreter::unknown_result(const Node& node, bool is_input,
                                  const std::vector<Value>& arguments) {
  const SymbolId result = is_input ? machine_.symbols.input(machine_.innermost_loop())
                                   : machine_.symbols.lost(machine_.innermost_loop());
  if (node.scalar == ir::Scalar::kInteger) return Value::integer(Polynomial::symbol(result));
  if (node.scalar != ir::Scalar::kAddress || machine_.kernel) return {};
  // It may be a new block, or lead into one that the callee was given.
  for (const Value& argument : arguments) lose(machine_, argument);
  Value address = Value::address(
      machine_.trace.foreign(result, machine_.is_sweeping(machine_.innermost_loop())));
  address.may_be_null = true;
  address.selector = machine_.innermost_loop();
  return address;
}

}  // namespace ferry::analysis
