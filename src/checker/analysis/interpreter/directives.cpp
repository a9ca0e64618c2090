#include "checker/analysis/interpreter/directives.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/queues.h"
#include "checker/analysis/device/targets.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/interpreter/size_guards.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"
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

// Such as the barrier that ends a parallel loop on the host.
bool is_idle_wait(const Machine& machine, const ir::Directive& directive) {
  return directive.construct == Construct::kWait && !directive.shuts_down &&
         machine.state.busy.empty();
}

// A join loses the extents in a descriptor, and the size of a polymorphic object.
void fit_to_block(const Machine& machine, Target& target) {
  const ir::Item& item = target.item();
  const ObjectState& block = machine.look(target.address.object);
  if (item.shape != ir::Shape::kWhole || !block.size || target.region.start != 0) return;
  if (machine.trace.objects[target.address.object].has_assumed_size && item.descriptor_size > 0)
    target.region = {0, *block.size};
  if (block.exists_if.empty()) return;
  const ir::Program& program = machine.trace.program;
  const bool may_be_polymorphic = program.type(item.type).kind == ir::Type::Kind::kRecord &&
                                  program.reader_of(item.span.file).language != ir::Language::kC &&
                                  item.name.find_first_of("(%") == std::string::npos;
  const auto is_joined = [&](SymbolId id) {
    const Symbol& symbol = machine.symbols[id];
    return symbol.kind == Symbol::Kind::kLost && symbol.left != symbol.right;
  };
  // A dummy argument may be for only a part of the array, as `a(n - 1)` is.
  const auto is_short = [&](SymbolId id) {
    const auto is_less_with = [&](const Polynomial& extent) {
      return machine.prover().less(target.region.size.substitute(id, extent), *block.size);
    };
    const Symbol& joined = machine.symbols[id];
    return is_joined(id) && item.descriptor_size == 0 &&
           (is_less_with(joined.left) || is_less_with(joined.right));
  };
  if (target.region.any_symbol(is_short)) return;
  if (may_be_polymorphic || target.region.any_symbol(is_joined)) target.region = {0, *block.size};
}

}  // namespace

Directives::Directives(Interpreter& interpreter)
    : privates(interpreter), interpreter_(interpreter), machine_(interpreter.machine()) {}

bool Directives::has_written(ObjectId id) const {
  return llvm::any_of(kernel_writes_, [&](const auto& write) { return write.first.first == id; });
}

void Directives::run(const Node& node) {
  const ir::Directive& directive = interpreter_.stack().top().function->directives[node.value];
  const Node& body = node[0];
  if (machine_.kernel && moves_data(directive)) {
    run_on_host(directive, body);  // which, within a kernel, changes nothing
    return;
  }
  if (machine_.state.uses_host && !directive.selects_host && !directive.device)
    return run_on_host(directive, body);
  const Node* condition = without_size_guards(directive, interpreter_);
  if (!condition) return execute(directive, body);
  // A condition that cannot be told to agree with itself cannot with the next directive's. So a body
  // is then taken to run on the device, and no run is made in which the condition is forced.
  const Polynomial holds = truth(machine_, interpreter_.evaluate(*condition));
  const bool is_opaque = holds != truth(machine_, interpreter_.evaluate(*condition));
  if (is_opaque && body) return execute(directive, body);
  interpreter_.choose(
      *condition, [&] { return execute(directive, body), Value{}; },
      [&] { return run_on_host(directive, body), Value{}; }, !is_opaque);
}

Execution& Directives::begin_execution(const ir::Directive& directive) {
  return machine_.trace.executions.emplace_back(&directive, machine_.site(directive.span),
                                                machine_.state, region_);
}

void Directives::run_on_host(const ir::Directive& directive, const Node& body) {
  if (body) run_region(begin_execution(directive), body, false);
}

// There is only one present table, so data that goes to several devices cannot be followed.
void Directives::select_device(const Node& node) {
  const Polynomial device = interpreter_.number(node);
  const Fact is_same{machine_.symbols.fold(device - device_.value_or(device)),
                     Fact::Relation::kZero};
  uses_several_devices_ |= machine_.prover().decide(is_same) == false ||
                           (machine_.varies(device) && !machine_.symbols.is_free(device));
  device_ = device;
}

void Directives::order_on_queues(Execution& execution) {
  const ir::Directive& directive = *execution.directive;
  std::vector<Value> awaited;
  awaited.reserve(directive.awaited.size());
  for (const Node& queue : directive.awaited) awaited.push_back(interpreter_.evaluate(queue));
  execution.is_asynchronous = directive.asynchronous;
  for (const Node& queue : directive.queues) {
    const Value value = interpreter_.evaluate(queue);
    if (value.is_integer() && machine_.symbols.value_of(value.number) == kSynchronousQueue) {
      execution.is_asynchronous = false;
    } else {
      execution.queues.push_back(value);
    }
  }
  if (directive.awaits_all) await_all(machine_, execution);
  await(machine_, execution, awaited);
}

void Directives::execute(const ir::Directive& directive, const Node& body) {
  if (moves_data(directive) && !is_idle_wait(machine_, directive)) ++machine_.data_operations;
  Execution& execution = begin_execution(directive);
  if (directive.device) select_device(directive.device);
  order_on_queues(execution);
  if (directive.selects_host) {
    const Polynomial is_host = truth(machine_, interpreter_.evaluate(directive.selects_host));
    machine_.state.uses_host =
        machine_.prover().decide(machine_.prover().truth_of(is_host)) == true;
  }
  if (directive.shuts_down) shut_down(machine_);
  Targets targets = evaluate_targets(execution);
  if (!machine_.state.is_live) return;
  if (directive.construct == Construct::kRegion || directive.construct == Construct::kKernel)
    return run_structured(execution, body, targets);
  act_on_alternatives(machine_, targets.alternatives, directive.span, [&] {
    if (directive.construct == Construct::kEnter) enter(machine_, targets.all, Lifetime::kDynamic);
    if (directive.construct == Construct::kExit) leave(machine_, targets.all, Lifetime::kDynamic);
    if (directive.construct != Construct::kUpdate) return;
    for (const Target& target : targets.all) update(machine_, target);
  });
}

void Directives::run_structured(const Execution& execution, const Node& body, Targets& targets) {
  auto& executions = machine_.trace.executions;
  const unsigned news = machine_.faults + machine_.transfers;
  const auto apply_to_targets = [&](auto* step) {
    act_on_alternatives(machine_, targets.alternatives, execution.directive->span,
                        [&] { step(machine_, targets.all, Lifetime::kStructured); });
  };
  apply_to_targets(&enter);
  interpreter_.with_cleanup([&] { run_region(execution, body, true); },
                            [&] { apply_to_targets(&leave); });
  // A kernel that moves nothing and has no fault needs no fix, and its states take much room.
  if (execution.directive->construct != Construct::kKernel ||
      executions.size() < limits::kManyExecutions || machine_.faults + machine_.transfers != news)
    return;
  for (Execution& quiet : llvm::reverse(executions)) {
    quiet.before = {};
    if (&quiet == &execution) return;
  }
}

Directives::Targets Directives::evaluate_targets(const Execution& execution) {
  Targets targets;
  for (const ir::Item& item : execution.directive->items) {
    if (binds_variable(item)) continue;
    const std::size_t outer_loops = machine_.loops.size();
    evaluate_axes({&item, &execution});
    Target target = evaluate_target({&item, &execution});
    const Value pointee = interpreter_.evaluate(item.pointee);
    if (execution.directive->construct == Construct::kExit) check_not_freed(target, pointee);
    if (uses_several_devices_ && machine_.state.is_live)
      lose(machine_, target.address, {LossKind::kSeveralDevices, item.span});
    if (!machine_.state.is_live) {
      targets = {};
    } else if (item.shape == ir::Shape::kGraph) {
      apply_to_graph(machine_, target);
    } else if (item.shape == ir::Shape::kPointer) {
      llvm::append_range(targets.all, pointer_targets(machine_, std::move(target), pointee));
    } else if (has_alternatives(target.address)) {
      add_alternatives(target, targets);
    } else {
      targets.all.push_back(std::move(target));
    }
    machine_.loops.resize(outer_loops);
  }
  return targets;
}

void Directives::add_alternatives(const Target& target, Targets& targets) {
  targets.alternatives.push_back(target.address.candidates);
  for (const ObjectId id : target.address.candidates) {
    Target& single = targets.all.emplace_back(target);
    single.address = address_in(target.address, id);
    fit_to_block(machine_, single);
    machine_.record(Named{target.clause, id, single.region, single.base});
  }
}

void Directives::check_not_freed(const Target& target, const Value& pointee) {
  const bool is_bare = target.item().shape == ir::Shape::kPointer;
  const Value& data = is_bare ? pointee : target.address;
  if (target.item().action != Action::kMap || target.item().implicit || !data.is_address()) return;
  const auto freed = llvm::find(machine_.state.freed, Freed{data.object});
  if (freed == machine_.state.freed.end()) return;
  const bool may_mean_pointer = is_bare && target.address.is_address() &&
                                is_present(machine_, target.address.object, target.region) == true;
  if (!may_mean_pointer) machine_.report(ExitAfterFree{target.clause, data.object, freed->site});
}

void Directives::evaluate_axes(const Clause& clause) {
  if (clause.item->axes.empty()) return;
  std::vector<Axis> axes;
  axes.reserve(clause.item->axes.size());
  for (const ir::Axis& axis : clause.item->axes) {
    axes.push_back({interpreter_.number(axis.lower),
                    axis.extent ? std::optional(interpreter_.number(axis.extent)) : std::nullopt,
                    interpreter_.number(axis.stride)});
  }
  machine_.trace.axes[{clause.execution, clause.item}] = std::move(axes);
}

Target Directives::evaluate_target(const Clause& clause) {
  const ir::Item& item = *clause.item;
  Target target{clause};
  if (item.holder) {
    const std::size_t outer_loops = machine_.loops.size();
    target.holder = interpreter_.evaluate(item.holder);
    target.slots = machine_.swept({target.holder.number, kPointerSize});
    machine_.loops.resize(outer_loops);
  }
  target.address = interpreter_.evaluate(item.address);
  const Polynomial bytes = item.bytes ? interpreter_.number(item.bytes) : 1;
  machine_.symbols.use_as_size(bytes);
  target.is_empty = machine_.symbols.value_of(bytes).value_or(1) <= 0;
  const Region once{target.address.number, bytes};
  target.region = item.bytes.op == ir::Op::kUnknown ? Region::anywhere() : machine_.swept(once);
  if (!target.address.is_address() && !has_alternatives(target.address)) return target;
  const Polynomial skipped = item.lower ? interpreter_.number(item.lower) : 0;
  target.base = machine_.swept({once.start - skipped, 1}).start;
  if (!target.address.is_address()) return target;
  target.is_one_of_many = machine_.is_one_of_many(target.address);
  fit_to_block(machine_, target);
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

void Directives::run_region(const Execution& execution, const Node& body, bool is_enabled) {
  const ir::Directive& directive = *execution.directive;
  const bool launches = is_enabled && directive.construct == Construct::kKernel;
  const llvm::SaveAndRestore region(region_, &execution);
  for (const ir::Item& item : directive.items) {
    if (binds_variable(item)) privates.bind({&item, &execution}, is_enabled);
  }
  if (launches) {
    machine_.kernel = &execution;
    machine_.threads_began = machine_.tick();
    loops_outside_kernel_ = machine_.loops.size();
  }
  interpreter_.evaluate(body);
  if (launches) finish_kernel();
  for (const ir::Item& item : directive.items) {
    if (binds_variable(item)) privates.unbind({&item, &execution});
  }
}

// Threads may have written in any order, and the host may not get the values at all.
void Directives::finish_kernel() {
  machine_.kernel = nullptr;
  for (const auto& [cell, size] : std::exchange(kernel_writes_, {})) {
    if (!machine_.state.is_live) return;
    store(machine_, Value::address(cell.first).plus(cell.second), size,
          Value::integer(machine_.lost()));
  }
}

}  // namespace ferry::analysis
