#include "checker/analysis/interpreter/unfollowed.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/queues.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using summaries::Root;
using summaries::Summary;

bool has_callback(const Call& call) {
  return llvm::any_of(call.arguments,
                      [](const Value& value) { return value.kind == Value::Kind::kFunction; });
}

void havoc_values(Machine& machine, ObjectId id, const Loss& loss) {
  forget_values(machine, id, loss);
  scramble(machine, id, Region::anywhere());
}

void havoc_on_device(Machine& machine, ObjectId id, const Loss& loss) {
  forget_device_work(machine, id, loss);
  scramble(machine, id, Region::anywhere());
}

void havoc_mappings(Machine& machine, ObjectId id, const Loss& loss) {
  forget_presence(machine, id, loss);
  scramble(machine, id, Region::anywhere());
  const bool may_be_replaced = machine.trace.objects[id].kind == Object::Kind::kHeap;
  if (may_be_replaced && machine.look(id).size) machine.edit(id).size.reset();
}

// A library may fill a block that is unset. If the host has no values for it, no transfer is missing.
void take_for_work_space(Machine& machine, ObjectId id) {
  const Object& block = machine.trace.objects[id];
  if (block.first_written || block.kind == Object::Kind::kForeign || machine.look(id).marks.empty())
    return;
  for (Mark& mark : machine.edit(id).marks) mark.is_scratch |= mark.kind == Mark::Kind::kUnset;
}

// The callee may have waited for anything.
void forget_order(Machine& machine) {
  await_all(machine, {});
  machine.state.freed.clear();
  machine.state.messages.clear();
}

// A pointer may be to a new block, or lead into one of `sources`.
Value unknown_result(Machine& machine, const ir::Node& call, const std::vector<ObjectId>& sources,
                     const Loss& loss) {
  const LoopId loop = machine.innermost_loop();
  const bool is_input = loss.kind == LossKind::kLibraryCall;
  const SymbolId result = is_input ? machine.symbols.input(loop) : machine.symbols.lost(loop);
  if (call.scalar == ir::Scalar::kInteger) return Value::integer(Polynomial::symbol(result));
  const ir::Node* statement = machine.step ? machine.step->node : nullptr;
  const bool is_discarded =
      statement && statement->op == ir::Op::kStatement && &(*statement)[0] == &call;
  if (call.scalar != ir::Scalar::kAddress || is_discarded) return {};
  if (machine.kernel) return Value::unknown(machine.keep(loss));
  for (const ObjectId id : sources) lose(machine, Value::address(id), loss);
  Value address =
      Value::address(machine.trace.foreign(result, machine.is_sweeping(loop), machine.keep(loss)));
  address.may_be_null = true;
  address.selector = loop;
  return address;
}

// Unseen code may have kept the addresses that it was given before, and can name globals.
void add_shared_data(Machine& machine, const Call& call, std::vector<ObjectId>& given) {
  std::vector<ObjectId>& exposed = machine.state.exposed;
  std::erase_if(exposed, [&](ObjectId id) { return !machine.trace.find(machine.state, id); });
  for (const ObjectId id : given) {
    const bool outlasts_call =
        machine.trace.objects[id].kind != Object::Kind::kLocal || machine.look(id).was_mapped;
    if (outlasts_call && !llvm::is_contained(exposed, id)) exposed.push_back(id);
  }
  llvm::append_range(given, exposed);
  const bool sees_all_globals = !call.callee || call.callee->has_source || has_callback(call);
  for (const ir::Global* global : machine.trace.program.globals()) {
    if (!global->is_constant && (global->is_exported || sees_all_globals))
      given.push_back(machine.trace.global(global->id));
  }
}

}  // namespace

std::vector<ObjectId> objects_of(Machine& machine, const summaries::Roots& roots,
                                 const Call& call) {
  std::vector<ObjectId> direct;
  std::vector<ObjectId> beyond;
  for (const unsigned number : roots) {
    const Root root = Root::numbered(number);
    std::vector<ObjectId> objects;
    if (root.kind == Root::Kind::kGlobal) {
      objects = {machine.trace.global(machine.trace.program.globals()[root.index]->id)};
    } else if (root.index < call.arguments.size()) {
      objects = call.arguments[root.index].targets();
    }
    for (const ObjectId id : objects) {
      if (root.depth == Root::Depth::kDirect) direct.push_back(id);
      if (root.depth == Root::Depth::kBeyond)
        llvm::append_range(beyond, pointees(machine.look(id).contents));
    }
  }
  llvm::append_range(direct, reachable(machine, std::move(beyond)));
  return direct;
}

std::vector<ObjectId> objects_used(Machine& machine, const Summary& summary, const Call& call) {
  std::vector<ObjectId> used =
      objects_of(machine, summary.reads | summary.writes | summary.moves | summary.maps, call);
  llvm::append_range(used, reachable(machine, call.host_variables));
  return used;
}

bool is_relevant(Machine& machine, const Summary& summary, const Call& call) {
  return summary.has_directives ||
         llvm::any_of(objects_used(machine, summary, call), [&](ObjectId id) {
           return !machine.look(id).mappings.empty() || !machine.look(id).marks.empty();
         });
}

Price price_of_stepping_over(Machine& machine, const Summary& summary, const Call& call) {
  if (summary.calls_unseen_code) return Price::kMuch;
  const auto is_mapped = [&](ObjectId id) { return !machine.look(id).mappings.empty(); };
  const auto is_ready = [&](ObjectId id) { return is_current_on_device(machine.look(id)); };
  const auto is_heap = [&](ObjectId id) {
    return machine.trace.objects[id].kind == Object::Kind::kHeap;
  };
  std::vector<ObjectId> changed = objects_of(machine, summary.host_writes, call);
  llvm::append_range(changed, reachable(machine, call.host_variables));
  const std::vector<ObjectId> remapped = objects_of(machine, summary.maps, call);
  if (llvm::any_of(changed, is_mapped) || llvm::any_of(remapped, is_mapped) ||
      llvm::any_of(remapped, is_heap))
    return Price::kMuch;
  return llvm::all_of(objects_of(machine, summary.moves, call), is_ready) ? Price::kNothing
                                                                          : Price::kLittle;
}

Value step_over(Machine& machine, const Summary& summary, const Call& call, LossKind why) {
  if (summary.calls_unseen_code) return call_unseen(machine, call, why);
  const Loss loss{why, call.node.span, call.callee};
  const std::vector<ObjectId> returned = objects_of(machine, summary.returns, call);
  for (const ObjectId id : reachable(machine, call.host_variables))
    (summary.has_directives ? havoc_mappings : havoc_values)(machine, id, loss);
  for (const ObjectId id : objects_of(machine, summary.maps, call))
    havoc_mappings(machine, id, loss);
  for (const ObjectId id : objects_of(machine, summary.host_writes, call))
    (machine.kernel ? havoc_on_device : havoc_values)(machine, id, loss);
  for (const ObjectId id : objects_of(machine, summary.moves, call))
    forget_device_work(machine, id, loss);
  for (const ObjectId id : objects_of(machine, summary.writes - summary.host_writes, call)) {
    havoc_on_device(machine, id, loss);
    if (why != LossKind::kNone) suspect_host_copy(machine, id, loss);
  }
  for (const ObjectId id : objects_of(machine, summary.fetches, call))
    lift_suspicion(machine, id, Side::kHost);
  for (const ObjectId id : objects_of(machine, summary.reads, call))
    note_unchecked_read(machine, id, loss);
  if (summary.waits || summary.has_directives) forget_order(machine);
  machine.state.aliases.clear();
  return unknown_result(machine, call.node, returned, loss);
}

Value call_unseen(Machine& machine, const Call& call, LossKind why) {
  const bool is_library = call.callee && call.callee->origin != ir::Function::Origin::kProgram;
  const Loss loss{is_library ? LossKind::kLibraryCall : why, call.node.span, call.callee};
  const bool may_map =
      !is_library && !machine.kernel && !(call.callee && call.callee->maps_nothing);
  std::vector<ObjectId> passed;
  for (const Value& argument : call.arguments) llvm::append_range(passed, argument.targets());
  std::vector<ObjectId> given = passed;
  llvm::append_range(given, call.host_variables);
  if ((!is_library && !machine.kernel) || has_callback(call)) {
    add_shared_data(machine, call, given);
    forget_order(machine);
    machine.state.aliases.clear();
  }
  // A library that has only device addresses cannot put the host ahead.
  if (is_library && !has_callback(call)) {
    for (const Value& argument : call.arguments) {
      if (argument.side != Side::kDevice) continue;
      for (const ObjectId id : argument.targets()) {
        take_for_work_space(machine, id);
        havoc_on_device(machine, id, loss);
        given.erase(llvm::find(given, id));
        llvm::append_range(given, pointees(machine.look(id).contents));
      }
    }
  }
  const auto havoc = may_map ? havoc_mappings : machine.kernel ? havoc_on_device : havoc_values;
  for (const ObjectId id : reachable(machine, std::move(given))) havoc(machine, id, loss);
  return unknown_result(machine, call.node, passed, loss);
}

}  // namespace ferry::analysis
