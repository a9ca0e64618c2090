// Calls through function pointers and virtual functions, and what device code may call.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/losses.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Function;
using ir::Node;
using ir::Op;

bool lacks_routine_directive(const ir::Unit& caller, const Function& callee) {
  if (callee.has_source) return false;
  const auto declared = std::ranges::find(caller.functions, callee.id, &Function::id);
  return declared != caller.functions.end() && declared->needs_directive && !declared->on_device;
}

const Function* version_for(const Machine& machine, const Value& dynamic_class,
                            const Node& method) {
  const auto id =
      dynamic_class.is_integer() ? machine.symbols.value_of(dynamic_class.number) : std::nullopt;
  return id ? machine.trace.program.method(*id, method.value) : nullptr;
}

std::vector<ir::Id> classes_of(const Symbols& symbols, const Polynomial& dynamic_class) {
  std::vector<ir::Id> classes = possible_values(symbols, dynamic_class);
  std::erase(classes, 0);  // on that path there is no object
  return classes;
}

// Its `number` is the class. It has no functions if one of the versions is not known.
Value versions_for(const Machine& machine, const Polynomial& dynamic_class, const Node& method) {
  Value versions = function_value(nullptr, machine.side());
  for (const ir::Id id : classes_of(machine.symbols, dynamic_class)) {
    const Function* version = machine.trace.program.method(id, method.value);
    if (!version) return {};
    if (!llvm::is_contained(versions.functions, version)) versions.functions.push_back(version);
  }
  versions.number = dynamic_class;
  return versions;
}

// Within one version, the object has none of the classes that have another.
void rule_out_classes(Machine& machine, const Value& versions, const Node& method,
                      const Function* version) {
  for (const ir::Id id : classes_of(machine.symbols, versions.number)) {
    if (machine.trace.program.method(id, method.value) != version)
      machine.assume({versions.number - id, Fact::Relation::kNonZero, false});
  }
}

const Function* version_in(Machine& machine, ObjectId object, const Node& method) {
  return version_for(machine,
                     load(machine, Value::address(object), method[0].value, ir::Scalar::kInteger),
                     method);
}

// In each version of a virtual function, the object is one of those that have that version.
std::vector<Value> narrow_self(Machine& machine, const Node& method, const Function* version,
                               std::vector<Value> arguments) {
  const auto self = llvm::find_if(arguments, [&](const Value& argument) {
    return !argument.candidates.empty() && llvm::all_of(argument.candidates, [&](ObjectId id) {
      return version_in(machine, id, method);
    });
  });
  if (self == arguments.end()) return arguments;
  std::erase_if(self->candidates,
                [&](ObjectId id) { return version_in(machine, id, method) != version; });
  if (self->candidates.size() != 1) return arguments;
  *self = Value::address(self->candidates.front(), self->side);
  for (Fact condition : std::vector(machine.look(self->object).exists_if)) {
    condition.is_choice = false;
    machine.assume(condition);
  }
  return arguments;
}

// If so, no kernel has constructed an object there.
bool holds_only_hosts_values(const ObjectState& object) {
  return !object.may_be_present && !object.doubt && object.mappings.size() == 1 &&
         object.mappings.front().created_by && object.mappings.front().created_by.item->to_device &&
         llvm::none_of(object.marks,
                       [](const Mark& mark) { return reader_of(mark) == Side::kHost; });
}

// The callees of one call may run in any order, pass after pass. So what one clears, no other's
// mark outlives.
void postdate_clearings(Machine& machine, State& state, const State& before, Time began) {
  std::vector<ObjectId> changed;
  state.objects.for_each_difference(before.objects, [&](ObjectId id) { changed.push_back(id); });
  for (const ObjectId id : changed) {
    const ObjectState* object = state.objects.find(id);
    if (!object) continue;
    for (Time& cleared : state.objects.edit(id, *object).marks.last_cleared) {
      if (cleared >= began) cleared = machine.now();
    }
  }
}

}  // namespace

// The result is a host address if the host made the object, which then holds the host's table.
Value Calls::method(const Node& node) {
  const bool is_loaded = node[0].op == Op::kLoad;
  const Value holder = is_loaded ? interpreter_.evaluate(node[0][0]) : Value{};
  const Value dynamic_class =
      is_loaded ? interpreter_.read(holder, node[0]) : interpreter_.evaluate(node[0]);
  const auto side_of = [&](ObjectId id) {
    return interpreter_.directives().has_written(id) ? Side::kDevice : machine_.look(id).home;
  };
  if (const Function* version = version_for(machine_, dynamic_class, node))
    return function_value(version, holder.is_address() ? side_of(holder.object) : machine_.side());
  Value versions{.kind = Value::Kind::kUnset};
  for (const ObjectId id : holder.candidates)
    versions = either(versions, function_value(version_in(machine_, id, node), side_of(id)), 0,
                      machine_.symbols);
  if (!versions.functions.empty()) return versions;
  if (dynamic_class.is_integer()) versions = versions_for(machine_, dynamic_class.number, node);
  if (!versions.functions.empty()) return versions;
  const std::vector<const Function*> all = program_.versions_of(node.value);
  if (machine_.kernel && !all.empty() && holder.is_address() &&
      side_of(holder.object) == Side::kHost &&
      holds_only_hosts_values(machine_.look(holder.object)))
    check_indirect_call(node[0], function_value(all.front(), Side::kHost), true);
  return function_value(all.size() == 1 && machine_.trace.root.is_entry ? all.front() : nullptr,
                        machine_.side());
}

Value Calls::call_each(const Node& node, const Value& callee, const std::vector<Value>& arguments) {
  const State before = machine_.state;
  const Time began = machine_.tick();
  Value result{.kind = Value::Kind::kUnset};
  std::vector<State> outcomes;
  for (const Function* function : callee.functions) {
    machine_.state = before;
    machine_.choose_callee();
    const bool is_virtual = node[0].op == Op::kMethod;
    if (is_virtual) rule_out_classes(machine_, callee, node[0], function);
    const Value value = call_function(
        make_call(node, function,
                  is_virtual ? narrow_self(machine_, node[0], function, arguments) : arguments));
    if (machine_.state.is_live)
      result = either(result, value, machine_.innermost_loop(), machine_.symbols);
    outcomes.push_back(std::exchange(machine_.state, State::unreachable()));
  }
  machine_.tick();
  for (State& outcome : outcomes) {
    postdate_clearings(machine_, outcome, before, began);
    join(machine_, machine_.state, outcome);
  }
  for (const State& outcome : outcomes)
    suspect_dropped_marks(machine_, outcome, {LossKind::kUnknownCallee, node.span});
  return result;
}

// In a whole program, the call graph has all that the callee can be.
Value Calls::call_unknown(const Node& node, const std::vector<Value>& arguments) {
  const std::vector<const Function*> targets = effort_.summaries.calls.targets(node);
  // Outside a whole program, the want of a caller is the cause.
  if (machine_.trace.root.is_entry) note_passed_over(node, targets, LossKind::kUnknownCallee);
  const auto has_body = [](const Function* target) { return static_cast<bool>(target->body); };
  if (targets.empty() || !machine_.trace.root.is_entry || !llvm::all_of(targets, has_body))
    return call_unseen(machine_, make_call(node, nullptr, arguments), LossKind::kUnknownCallee);
  Value result;
  for (const Function* target : targets) {
    const Call call = make_call(node, target, arguments);
    result = step_over(machine_, summary_of(call), call, LossKind::kUnknownCallee);
  }
  return result;
}

// As with `std::call_once`, the library may run them, and they may map data.
void Calls::pass_over_callbacks(const Call& call, const Value& argument) {
  note_passed_over(call.node, argument.functions, LossKind::kUnknownCallee);
  for (const Function* callback : argument.functions) {
    if (!callback->body || machine_.kernel) continue;
    const Call called = make_call(call.node, callback, {});
    for (const ObjectId id : objects_of(machine_, summary_of(called).maps, called))
      forget_presence(machine_, id, {LossKind::kUnknownCallee, call.node.span});
  }
}

// A callee with directives may change what either side has, and nothing would then show it.
void Calls::note_passed_over(const Node& node, llvm::ArrayRef<const Function*> callees,
                             LossKind why) {
  const auto hidden = llvm::find_if(callees, [&](const Function* callee) {
    return effort_.summaries.of(*callee).has_directives;
  });
  if (hidden == callees.end() || machine_.kernel || program_.shares_memory()) return;
  machine_.record_gap(machine_.keep({why, node.span}));
}

void Calls::check_indirect_call(const Node& node, const Value& callee, bool is_virtual) {
  const bool is_translated = llvm::any_of(callee.functions, std::mem_fn(&Function::is_indirect));
  if (callee.side == Side::kDevice || is_translated || program_.shares_memory()) return;
  machine_.report(HostCodeAddress{machine_.site(node.span), callee.functions.front(), is_virtual,
                                  machine_.kernel});
}

void Calls::check_device_call(const Node& node, const Function& callee) {
  const Site site = machine_.site(node.span);
  if (llvm::any_of(stack_.frames(), [&](const Frame& frame) {
        return frame.on_device && frame.function == &callee;
      })) {
    machine_.report(DeviceRecursion{site, &callee, machine_.kernel});
  }
  const bool is_seen_by_caller = callee.is_inline || callee.unit == stack_.top().function->unit;
  // NVIDIA's compilers build a routine for the device unasked, if its source is in the same file.
  const bool is_built_unasked =
      callee.follows_callers || program_.unit(callee.unit).infers_mappings;
  const bool is_missing = callee.body ? !(is_built_unasked && is_seen_by_caller)
                                      : callee.origin == Function::Origin::kHostLibrary;
  if ((is_missing || lacks_routine_directive(program_.unit(stack_.top().function->unit), callee)) &&
      !callee.on_device && !program_.lost_declarations()) {
    machine_.report(NotOnDevice{site, &callee, nullptr, machine_.kernel});
  }
}

}  // namespace ferry::analysis
