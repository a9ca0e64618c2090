// Directives: their items, their bodies, and the variables that a body has to itself.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/device/queues.h"
#include "checker/analysis/device/targets.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Action;
using ir::Construct;
using ir::Node;

constexpr std::int64_t kPointerSize = 8;
constexpr std::int64_t kSynchronousQueue = -2;  // acc_async_sync

bool binds_variable(const ir::Item& item) {
  return item.variable >= 0;
}

bool moves_data(const ir::Directive& directive) {
  return directive.construct != Construct::kRegion ||
         !llvm::all_of(directive.items, binds_variable);
}

// Whether the program means a write to a private copy to be one to the variable itself. It does if
// nobody asked for a copy, or if the write could serve nothing else, since the kernel never reads it.
bool is_meant_for_host(const Machine& machine, const ir::Item& item, const ObjectState& copy,
                       const ObjectState& original) {
  if (machine.trace.program.type(item.type).kind == ir::Type::Kind::kPointer && !item.indirect)
    return false;
  if (item.implicit) return !item.was_asked_for && item.to_device && !machine.kernel;
  return !copy.was_read && original.home == Side::kHost && !original.is_lost &&
         original.mappings.empty();
}

}  // namespace

void Interpreter::run_directive(const Node& node) {
  const ir::Directive& directive = frame().function->directives[node.value];
  const Node& body = node[0];
  if (machine_.kernel && moves_data(directive)) {
    run_on_host(directive, body);  // which, within a kernel, changes nothing
    return;
  }
  if (!directive.condition) return execute(directive, body);
  // A condition that cannot be told to agree with itself cannot with the next directive's. So a body
  // is then taken to run on the device, and no run is made in which the condition is forced.
  const Polynomial holds = truth(machine_, evaluate(directive.condition));
  const bool is_opaque = holds != truth(machine_, evaluate(directive.condition));
  if (is_opaque && body) return execute(directive, body);
  choose(
      directive.condition, [&] { return execute(directive, body), Value{}; },
      [&] { return run_on_host(directive, body), Value{}; }, !is_opaque);
}

Execution& Interpreter::begin_execution(const ir::Directive& directive) {
  return machine_.trace.executions.emplace_back(&directive, machine_.site(directive.span),
                                                machine_.state, region_);
}

void Interpreter::run_on_host(const ir::Directive& directive, const Node& body) {
  if (body) run_region(begin_execution(directive), body, false);
}

// There is only one present table, so data that goes to several devices cannot be followed.
void Interpreter::select_device(const Node& node) {
  const Polynomial device = number(node);
  const Fact is_same{machine_.symbols.fold(device - device_.value_or(device)),
                     Fact::Relation::kZero};
  uses_several_devices_ |= machine_.prover().decide(is_same) == false ||
                           (machine_.varies(device) && !machine_.symbols.is_free(device));
  device_ = device;
}

void Interpreter::order_on_queues(Execution& execution) {
  const ir::Directive& directive = *execution.directive;
  std::vector<Value> awaited;
  awaited.reserve(directive.awaited.size());
  for (const Node& queue : directive.awaited) awaited.push_back(evaluate(queue));
  execution.is_asynchronous = directive.asynchronous;
  for (const Node& queue : directive.queues) {
    const Value value = evaluate(queue);
    if (value.is_integer() && machine_.symbols.value_of(value.number) == kSynchronousQueue) {
      execution.is_asynchronous = false;
    } else {
      execution.queues.push_back(value);
    }
  }
  if (directive.awaits_all) await_all(machine_, execution);
  await(machine_, execution, awaited);
}

void Interpreter::execute(const ir::Directive& directive, const Node& body) {
  if (moves_data(directive)) ++machine_.data_operations;
  Execution& execution = begin_execution(directive);
  if (directive.device) select_device(directive.device);
  order_on_queues(execution);
  std::vector<Target> targets = evaluate_targets(execution);
  if (!machine_.state.is_live) return;
  switch (directive.construct) {
    case Construct::kEnter:
      return enter(machine_, targets, Lifetime::kDynamic);
    case Construct::kExit:
      return leave(machine_, targets, Lifetime::kDynamic);
    case Construct::kUpdate:
      for (const Target& target : targets) update(machine_, target);
      return;
    case Construct::kWait:
      return;
    case Construct::kRegion:
    case Construct::kKernel:
      enter(machine_, targets, Lifetime::kStructured);
      with_cleanup([&] { run_region(execution, body, true); },
                   [&] { leave(machine_, targets, Lifetime::kStructured); });
      return;
  }
}

std::vector<Target> Interpreter::evaluate_targets(const Execution& execution) {
  std::vector<Target> targets;
  for (const ir::Item& item : execution.directive->items) {
    if (binds_variable(item)) continue;
    const std::size_t outer_loops = machine_.loops.size();
    evaluate_axes({&item, &execution});
    Target target = evaluate_target({&item, &execution});
    const Value pointee = evaluate(item.pointee);
    if (execution.directive->construct == Construct::kExit) check_not_freed(target, pointee);
    if (uses_several_devices_ && machine_.state.is_live)
      lose(machine_, target.address, {LossKind::kSeveralDevices, item.span});
    if (!machine_.state.is_live) {
      targets.clear();
    } else if (item.shape == ir::Shape::kGraph) {
      apply_to_graph(machine_, target);
    } else if (item.shape == ir::Shape::kPointer) {
      llvm::append_range(targets, pointer_targets(machine_, std::move(target), pointee));
    } else {
      targets.push_back(std::move(target));
    }
    machine_.loops.resize(outer_loops);
  }
  return targets;
}

void Interpreter::check_not_freed(const Target& target, const Value& pointee) {
  const bool is_bare = target.item().shape == ir::Shape::kPointer;
  const Value& data = is_bare ? pointee : target.address;
  if (target.item().action != Action::kMap || target.item().implicit || !data.is_address()) return;
  const auto freed = llvm::find(machine_.state.freed, Freed{data.object});
  if (freed == machine_.state.freed.end()) return;
  const bool may_mean_pointer = is_bare && target.address.is_address() &&
                                is_present(machine_, target.address.object, target.region) == true;
  if (!may_mean_pointer) machine_.report(ExitAfterFree{target.clause, data.object, freed->site});
}

void Interpreter::evaluate_axes(const Clause& clause) {
  if (clause.item->axes.empty()) return;
  std::vector<Axis> axes;
  axes.reserve(clause.item->axes.size());
  for (const ir::Axis& axis : clause.item->axes) {
    axes.push_back({number(axis.lower),
                    axis.extent ? std::optional(number(axis.extent)) : std::nullopt,
                    number(axis.stride)});
  }
  machine_.trace.axes[{clause.execution, clause.item}] = std::move(axes);
}

Target Interpreter::evaluate_target(const Clause& clause) {
  const ir::Item& item = *clause.item;
  Target target{clause};
  if (item.holder) {
    const std::size_t outer_loops = machine_.loops.size();
    target.holder = evaluate(item.holder);
    target.slots = machine_.swept({target.holder.number, kPointerSize});
    machine_.loops.resize(outer_loops);
  }
  target.address = evaluate(item.address);
  const Polynomial bytes = item.bytes ? number(item.bytes) : 1;
  machine_.symbols.use_as_size(bytes);
  target.is_empty = machine_.symbols.value_of(bytes).value_or(1) <= 0;
  const Region once{target.address.number, bytes};
  target.region = item.bytes.op == ir::Op::kUnknown ? Region::anywhere() : machine_.swept(once);
  if (!target.address.is_address()) return target;
  target.is_one_of_many = machine_.is_one_of_many(target.address);
  const Polynomial skipped = item.lower ? number(item.lower) : 0;
  target.base = machine_.swept({once.start - skipped, 1}).start;
  machine_.record(Named{clause, target.address.object, target.region, target.base});

  const Construct construct = clause.execution->directive->construct;
  const bool is_family = machine_.trace.objects[target.address.object].is_family;
  const bool lasts = construct == Construct::kEnter || construct == Construct::kExit;
  const LoopId picker = is_family ? target.address.selector
                        : lasts   ? machine_.symbols.loop_of(once.start)
                                  : 0;
  ActiveLoop* loop = machine_.find_loop(picker);
  if (loop && loop->step && machine_.look(target.address.object).born < loop->step->began)
    loop->walks_data = true;
  return target;
}

void Interpreter::run_region(const Execution& execution, const Node& body, bool is_enabled) {
  const ir::Directive& directive = *execution.directive;
  const bool launches = is_enabled && directive.construct == Construct::kKernel;
  const llvm::SaveAndRestore region(region_, &execution);
  const llvm::SaveAndRestore parallel(parallel_, &execution);
  for (const ir::Item& item : directive.items) {
    if (binds_variable(item)) bind({&item, &execution}, is_enabled);
  }
  if (launches) {
    machine_.kernel = &execution;
    machine_.threads_began = machine_.tick();
    loops_outside_kernel_ = machine_.loops.size();
  }
  evaluate(body);
  if (launches) finish_kernel();
  for (const ir::Item& item : directive.items) {
    if (binds_variable(item) && machine_.state.is_live) unbind({&item, &execution});
  }
}

void Interpreter::bind(const Clause& clause, bool is_enabled) {
  const ir::Item& item = *clause.item;
  const bool launches = is_enabled && clause.execution->directive->construct == Construct::kKernel;
  if (!machine_.state.is_live) return;
  if (item.action == Action::kPrivate) return make_private(clause, launches);
  Value address = evaluate(item.address);
  if (is_enabled && address.is_address() && address.side == Side::kHost && !machine_.kernel) {
    const ObjectState& object = machine_.look(address.object);
    if (item.action == Action::kLookUp) {
      if (item.must_be_present && object.mappings.empty() && !object.may_be_present) {
        machine_.report(Absent{clause, address.object, Region::anywhere(), object.unmapped_by,
                               object.named_without_range});
        forget_presence(machine_, address.object, {});
      }
      address = look_up(machine_, address, clause, item.span);
    } else if (object.is_lost ||
               machine_.trace.objects[address.object].kind == Object::Kind::kForeign) {
      const Loss loss = object.doubt ? *object.doubt : Loss{LossKind::kUnknownPointer, item.span};
      lose(machine_, std::exchange(address, Value::unknown(machine_.keep(loss))), loss);
    } else {
      address.origin = machine_.remember(
          {Origin::Kind::kTrusted, machine_.site(item.span), clause, address.object});
    }
  }
  const ObjectId id = local(item.variable);
  machine_.begin_life(id, kPointerSize).home = launches ? Side::kDevice : machine_.side();
  store(machine_, Value::address(id), kPointerSize, address);
}

void Interpreter::make_private(const Clause& clause, bool launches) {
  const ir::Item& item = *clause.item;
  Trace& trace = machine_.trace;
  const Value original = evaluate(item.address);
  const Polynomial bytes = number(item.bytes);
  const Side side = launches ? Side::kDevice : machine_.side();
  const ObjectId variable = local(item.variable);
  const ObjectId id = item.indirect ? trace.add({.kind = Object::Kind::kPrivate}) : variable;
  trace.objects[id].privatized_by = clause;
  machine_.begin_life(id, bytes).home = side;
  if (item.indirect) {
    machine_.begin_life(variable, kPointerSize).home = side;
    const Value base = evaluate(item.pointee);
    const Polynomial lower = base.is_address() ? original.number - base.number : machine_.lost();
    store(machine_, Value::address(variable), kPointerSize, Value::address(id, side).plus(-lower));
  }
  private_copies_[&item] = {original, id};
  if (!item.implicit && side == Side::kDevice && original.is_address()) {
    const std::vector<Mapping>& mappings = machine_.look(original.object).mappings;
    machine_.record(Privatized{clause, original.object,
                               mappings.empty() ? Clause{} : mappings.front().created_by});
  }
  if (!item.to_device) {
    if (side == Side::kHost) return;
    add_mark(machine_, id,
             {.kind = Mark::Kind::kUnset,
              .region = {0, bytes},
              .site = machine_.site(item.span),
              .cause = clause});
    return;
  }
  copy_in(clause, original, id, bytes);
}

// The copy is no read of the original, but it inherits whatever is wrong with that.
void Interpreter::copy_in(const Clause& clause, const Value& original, ObjectId id,
                          const Polynomial& bytes) {
  const ir::Item& item = *clause.item;
  const Value copy = Value::address(id);
  const ir::Type& type = program_.type(item.type);
  const bool crosses = machine_.look(id).home != machine_.side();
  if (type.kind == ir::Type::Kind::kPointer && machine_.prover().equal(bytes, type.size)) {
    const Node load_pointer{.op = ir::Op::kLoad,
                            .scalar = ir::Scalar::kAddress,
                            .value = kPointerSize,
                            .span = item.span};
    const Value pointer =
        as_seen_here(machine_, original,
                     load(machine_, original, kPointerSize, ir::Scalar::kAddress), load_pointer);
    store(machine_, copy, kPointerSize,
          crosses && item.looks_up ? look_up(machine_, pointer, clause, item.span) : pointer);
  } else if (type.kind != ir::Type::Kind::kArray && machine_.prover().equal(bytes, type.size) &&
             (crosses || !machine_.kernel || type.kind != ir::Type::Kind::kRecord ||
              machine_.look(original.object).home == Side::kDevice)) {
    copy_contents(machine_, copy, original, bytes, item.type);
  } else {
    scramble(machine_, id, Region::anywhere());
    for (const ObjectId source : original.targets()) {
      for (const ObjectId pointee : pointees(machine_.look(source).contents))
        lose(machine_, Value::address(pointee), {LossKind::kUnknownPointer, item.span});
    }
  }
  if (!original.is_address()) return;
  if (machine_.trace.objects[original.object].privatized_by)
    machine_.edit(original.object).was_read = true;
  const Region region{original.number, bytes};
  const ObjectState& source = machine_.look(original.object);
  if (source.was_mapped && (!item.implicit || item.to_host))
    machine_.record(Use{.object = original.object,
                        .side = machine_.side(),
                        .region = region,
                        .site = machine_.site(item.span),
                        .kernel = machine_.kernel});
  if (source.was_mapped && item.implicit && !item.to_host)
    machine_.record(Forgotten{original.object});
  for (Mark mark : std::vector(source.marks)) {
    const bool is_wrong_here =
        machine_.kernel ? mark.kind != Mark::Kind::kDeviceNewer
                        : mark.kind != Mark::Kind::kHostNewer && mark.kind != Mark::Kind::kUnset;
    if (!is_wrong_here || mark.kind == Mark::Kind::kChanged || mark.is_probe ||
        machine_.look(id).home == Side::kHost ||
        !affects(machine_, machine_.look(original.object), mark, region))
      continue;
    if (!covers(mark.region, region, machine_.prover()) || !mark.exceptions.empty()) continue;
    mark.inherited_from = mark.inherited_from.value_or(original.object);
    mark.region = {0, bytes};
    if (mark.kind == Mark::Kind::kDeviceNewer) mark.kind = Mark::Kind::kDiscarded;
    machine_.edit(id).marks.push_back(std::move(mark));
  }
}

void Interpreter::unbind(const Clause& clause) {
  if (clause.item->action == Action::kPrivate) end_private(clause);
  machine_.state.objects.erase(local(clause.item->variable));
}

void Interpreter::end_private(const Clause& clause) {
  const ir::Item& item = *clause.item;
  const auto [original, id] = private_copies_.at(&item);
  const ObjectState copy = machine_.look(id);
  machine_.state.objects.erase(id);
  const bool is_accumulator = accumulators_.erase(id) > 0;
  if (item.to_host) {
    const Region region{original.number, copy.size.value_or(1)};
    touch(machine_, {original, region, item.span, machine_.side(), true});
    for (const ObjectId target : original.targets()) scramble(machine_, target, region);
    return;
  }
  const auto written = std::ranges::find(copy.marks, Mark::Kind::kDeviceNewer, &Mark::kind);
  if (written == copy.marks.end() || !original.is_address()) return;
  const Region region{original.number, written->region.size};
  if (is_accumulator && item.implicit && !machine_.kernel &&
      machine_.infers_mappings(*clause.execution)) {
    machine_.trace.relies_on_compiler = true;
    forget_values(machine_, original.object, {});
    return scramble(machine_, original.object, region);
  }
  if (!is_meant_for_host(machine_, item, copy, machine_.look(original.object))) return;
  add_mark(machine_, original.object,
           {.kind = Mark::Kind::kDiscarded,
            .region = region,
            .site = written->site,
            .kernel = written->kernel,
            .parallel_loop = written->parallel_loop,
            .cause = clause,
            .missed = clause});
}

// Threads may have written in any order, and the host may not get the values at all.
void Interpreter::finish_kernel() {
  machine_.kernel = nullptr;
  for (const auto& [cell, size] : std::exchange(kernel_writes_, {})) {
    if (!machine_.state.is_live) return;
    store(machine_, Value::address(cell.first).plus(cell.second), size,
          Value::integer(machine_.lost()));
  }
}

}  // namespace ferry::analysis
