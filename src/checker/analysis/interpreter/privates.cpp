#include "checker/analysis/interpreter/privates.h"

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/memory/memory.h"
#include "checker/ir/build.h"

namespace ferry::analysis {
namespace {

using ir::Action;
using ir::Construct;
using ir::kPointerSize;
using ir::Node;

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

// GCC looks a pointer up only if a clause of the kernel, or of a region around it, names its data.
bool is_passed_as_it_is(const Machine& machine, const Clause& clause, const Value& pointer) {
  const Execution& kernel = *clause.execution;
  const ir::Function* function = kernel.site.step ? kernel.site.step->function : nullptr;
  if (!function || machine.trace.program.unit(function->unit).compiler != ir::Compiler::kGcc ||
      kernel.directive->model != ir::Model::kOpenAcc || !pointer.is_address() ||
      pointer.side == Side::kDevice || machine.look(pointer.object).mappings.empty())
    return false;
  for (const Execution* region = &kernel;
       region && region->site.step && region->site.step->function == function;
       region = region->enclosing) {
    if (llvm::any_of(region->directive->items, [&](const ir::Item& item) {
          return !item.implicit && item.action == Action::kMap && item.name == clause.item->name;
        }))
      return false;
  }
  return true;
}

Value as_given_to_kernel(Machine& machine, const Clause& clause, Value pointer) {
  const ir::Span& span = clause.item->span;
  if (!is_passed_as_it_is(machine, clause, pointer)) return look_up(machine, pointer, clause, span);
  pointer.origin = machine.remember(
      {Origin::Kind::kUntranslated, machine.site(span), clause, pointer.object, pointer.number});
  return pointer;
}

}  // namespace

Privates::Privates(Interpreter& interpreter)
    : interpreter_(interpreter), machine_(interpreter.machine()), stack_(interpreter.stack()) {}

void Privates::bind(const Clause& clause, bool is_enabled) {
  const ir::Item& item = *clause.item;
  const bool launches = is_enabled && clause.execution->directive->construct == Construct::kKernel;
  if (!machine_.state.is_live) return;
  if (item.action == Action::kPrivate) return make_private(clause, launches);
  if (item.shape == ir::Shape::kSection && item.holder) {
    if (is_enabled) lend(clause, launches);
    return;
  }
  Value address = interpreter_.evaluate(item.address);
  if (address.is_address() && machine_.is_managed(address.object)) {
    if (is_enabled) address.side = Side::kDevice;
  } else if (is_enabled && !address.is_address() && item.action == Action::kLookUp) {
    address = look_up(machine_, address, clause, item.span);
  } else if (is_enabled && address.is_address() && address.side == Side::kHost &&
             !machine_.kernel) {
    const ObjectState& object = machine_.look(address.object);
    if (item.action == Action::kLookUp) {
      if (item.must_be_present && object.mappings.empty() && !object.may_be_present) {
        machine_.report(Absent{clause, address.object, Region::anywhere(), object.unmapped_by,
                               object.named_without_range});
        forget_reported_absence(machine_, address.object);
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
  const ObjectId id = stack_.local(item.variable);
  machine_.begin_life(id, kPointerSize).home = launches ? Side::kDevice : machine_.side();
  store(machine_, Value::address(id), kPointerSize, address);
}

void Privates::lend(const Clause& clause, bool launches) {
  const Value slot = interpreter_.evaluate(clause.item->holder);
  if (!launches && slot.is_address()) return loans_.push_back({clause, slot, &stack_.top()});
  lose(machine_, load(machine_, slot, kPointerSize, ir::Scalar::kAddress),
       {LossKind::kConstruct, clause.item->span});
}

// The subscripts in the clause and in the body may be equal in a way that cannot be shown.
Value Privates::as_lent(const Value& slot, Value pointer) {
  for (const Loan& loan : loans_) {
    if (loan.frame == &stack_.top() && slot.is_address() && loan.slot.object == slot.object &&
        !are_disjoint({loan.slot.number, 1}, {slot.number, 1}, machine_.prover()))
      return look_up(machine_, std::move(pointer), loan.clause, loan.clause.item->span);
  }
  return pointer;
}

void Privates::make_private(const Clause& clause, bool launches) {
  const ir::Item& item = *clause.item;
  Trace& trace = machine_.trace;
  const Value original = interpreter_.evaluate(item.address);
  const Polynomial bytes = interpreter_.number(item.bytes);
  const Side side = launches ? Side::kDevice : machine_.side();
  const ObjectId variable = stack_.local(item.variable);
  const ObjectId id = item.indirect ? trace.add({.kind = Object::Kind::kPrivate}) : variable;
  trace.objects[id].privatized_by = clause;
  machine_.begin_life(id, bytes).home = side;
  if (item.indirect) {
    machine_.begin_life(variable, kPointerSize).home = side;
    const Value base = interpreter_.evaluate(item.pointee);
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
void Privates::copy_in(const Clause& clause, const Value& original, ObjectId id,
                       const Polynomial& bytes) {
  const ir::Item& item = *clause.item;
  const Value copy = Value::address(id);
  const ir::Type& type = machine_.trace.program.type(item.type);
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
          crosses && item.looks_up ? as_given_to_kernel(machine_, clause, pointer) : pointer);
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

void Privates::unbind(const Clause& clause) {
  std::erase_if(loans_, [&](const Loan& loan) { return loan.clause == clause; });
  if (!machine_.state.is_live) return;
  if (clause.item->action == Action::kPrivate) end_private(clause);
  machine_.state.objects.erase(stack_.local(clause.item->variable));
}

void Privates::end_private(const Clause& clause) {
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

}  // namespace ferry::analysis
