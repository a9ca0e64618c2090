// The walker's kernels, private variables and waits, and the data directives that the user keeps.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/ir/build.h"
#include "checker/placement/flow/regions.h"
#include "checker/placement/flow/walker.h"

namespace ferry::placement {
namespace {

using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using Kind = Event::Kind;

const Node* first_statement(const Node& code) {
  if (code.op == Op::kStatement) return &code;
  for (const Node& part : code.operands) {
    if (const Node* found = first_statement(part)) return found;
  }
  return nullptr;
}

// Whether the first thing that the code does with the variable is to set it. Nothing, if it is unused.
std::optional<bool> is_set_first(const Node& code, std::int64_t variable) {
  if (code.op == Op::kLocal) return code.value == variable ? std::optional(false) : std::nullopt;
  if (code.op == Op::kStore && code[0].op == Op::kLocal && code[0].value == variable) {
    const bool is_stepped = !code[1].operands.empty() && code[1][0].op == Op::kPrevious;
    return !is_stepped && is_set_first(code[1], variable).value_or(true);
  }
  for (const Node& part : code.operands) {
    if (const std::optional<bool> answer = is_set_first(part, variable)) return answer;
  }
  return std::nullopt;
}

// Whether a kernel's `access` surely touches an element whenever its `event` does.
bool comes_with(const Event& access, const Event& event, const Symbols& symbols) {
  const Step* scope = access.step;
  while (scope != access.kernel->step && scope->kind != Step::Kind::kLoop &&
         scope->kind != Step::Kind::kBranch)
    scope = scope->parent;
  const Step* around = event.step;
  while (around && around != scope) around = around->parent;
  const auto is_shared = [&](const Region::Repeat& own) {
    return event.region && llvm::any_of(event.region->repeats, [&](const Region::Repeat& other) {
             return symbols.are_equal(own.count, other.count);
           });
  };
  return around && access.region->is_sure && symbols.is_at_most(1, access.region->bytes) &&
         llvm::all_of(access.region->repeats, is_shared);
}

// A routine may reach the same block by another name, so its accesses say nothing of the array.
Targets used_without(const Kernel::Capture& array, llvm::ArrayRef<const Event*> events,
                     const Symbols& symbols) {
  std::vector<const Event*> accesses;
  llvm::copy_if(events, std::back_inserter(accesses), [&](const Event* event) {
    return event->region && event->base == symbols.base_of(array.address) && !event->is_in_routine;
  });
  Targets used;
  for (const Event* event : events) {
    const auto comes_too = [&](const Event* access) {
      return comes_with(*access, *event, symbols);
    };
    if (event->kind <= Kind::kWrite && llvm::none_of(accesses, comes_too)) used.add(event->targets);
  }
  return used;
}

// Unlike a comparison of sizes, it stays as it is when the problem grows.
bool is_flag(const Node& condition) {
  if (condition.op == Op::kNot) return is_flag(condition[0]);
  if (condition.op == Op::kEqual) return is_flag(condition[0]) && ir::is_number(condition[1], 0);
  return condition.op == Op::kLoad;
}

}  // namespace

// Evaluates the condition, whatever it is.
std::optional<bool> Walker::read_flag(const Node& condition) {
  if (is_flag(condition)) return decide(condition, true).outcome;
  evaluate(condition);
  return std::nullopt;
}

void Walker::directive(const Node& node) {
  const ir::Directive& directive = frame().function->directives[node.value];
  const std::optional<bool> flag = read_flag(directive.condition);
  if (directive.awaits_all || !directive.awaited.empty()) {
    Event wait{.kind = Kind::kWait};
    for (const Node& queue : directive.awaited) wait.queues.push_back(evaluate(queue));
    if (directive.awaits_all) wait.queues.clear();
    if (!directive.asynchronous && !directive.condition && !cursor_.kernel)
      cursor_.record(std::move(wait));
  }
  const llvm::SaveAndRestore body(directive_body_, first_statement(node));
  if (directive.construct == Construct::kKernel && !cursor_.kernel)
    return launch(node, directive, flag);
  if (!cursor_.kernel) keep(directive);
  for (const ir::Item& item : directive.items) {
    if (item.variable >= 0) bind(item);
  }
  evaluate_all(node);
  for (const ir::Item& item : directive.items) {
    if (item.action != Action::kPrivate || !item.to_host || !cursor_.path) continue;
    const Polynomial address = evaluate(item.address);
    access(Kind::kWrite, address, evaluate(item.bytes), item.span ? item.span : directive.span);
    state() = flow_.memory.havoc(state(), symbols_.targets_of(address), kFar);
  }
  if (!cursor_.kernel && directive.construct == Construct::kRegion) keep(directive);
}

// The data that a remaining directive names has to be present and current there. What `host_data`
// hands to a library, the device may change.
void Walker::keep(const ir::Directive& directive) {
  for (const ir::Item& item : directive.items) {
    const bool is_lent = item.action == Action::kLookUp && !item.implicit;
    if ((item.variable >= 0 && !is_lent) || item.provisional) continue;
    const Polynomial address = evaluate(item.address);
    if (item.action == Action::kUpdate && item.to_device)
      access(Kind::kRead, address, std::nullopt, item.span);
    for (const Kind kind : {Kind::kRead, Kind::kWrite}) {
      Event* use =
          kind == Kind::kRead || is_lent ? access(kind, address, std::nullopt, item.span) : nullptr;
      if (use) use->on_device = true;
    }
  }
}

void Walker::bind(const ir::Item& item) {
  const Polynomial own = variable(*call_->activation, item.variable);
  const Polynomial address = evaluate(item.address);
  const Polynomial bytes = evaluate(item.bytes);
  if (!cursor_.path) return;
  state() = flow_.memory.begin_life(state(), own, false);
  if (item.action != Action::kPrivate) {
    const bool is_device_address =
        item.action == Action::kLookUp && !item.implicit && !cursor_.kernel;
    put(own, ir::kPointerSize, is_device_address ? symbols_.pointer({}) : address, true, nullptr);
  } else if (item.to_device && item.indirect) {
    access(Kind::kRead, address, bytes, item.span);
  } else if (item.to_device) {
    copy(own, address, bytes, item.type, item.span);
  }
}

void Walker::note_strides(Kernel::Capture& array) {
  const ir::Item& item = *array.item;
  for (const ir::Axis& axis : item.axes)
    array.runs_backwards |= symbols_.is_at_most(evaluate(axis.stride), -1);
  array.may_be_hosts_copy = passes_components_ && !item.axes.empty() &&
                            !symbols_.are_equal(evaluate(item.axes.front().stride),
                                                pointers_.program.type(item.type).size);
}

// gfortran maps a section with gaps up to where its next column would start. For the row `q(2, :)`,
// that is past the end of `q`. An array whose strides are not known is taken to have no gaps.
bool Walker::may_overshoot(const ir::Item& array, const Polynomial& address) {
  Polynomial bytes = pointers_.program.type(array.type).size;
  bool has_gaps = false;
  for (const ir::Axis& axis : array.axes) {
    const Polynomial stride = evaluate(axis.stride);
    if (bytes == 0 || !axis.extent || symbols_.is_opaque(stride)) return false;
    has_gaps |= !symbols_.are_equal(stride, bytes);
    bytes = symbols_.multiply(stride, evaluate(axis.extent));
  }
  const std::optional<SymbolId> base = symbols_.base_of(address);
  if (symbols_.targets_of(address).empty()) return false;  // an absent argument
  if (!has_gaps || !base || !symbols_[*base].bytes) return has_gaps;
  const Polynomial room = Polynomial::symbol(*base) + *symbols_[*base].bytes - (address + bytes);
  return !symbols_.are_equal(room, 0) && !is_rising(symbols_.value_of(room));
}

std::vector<Polynomial> Walker::extents_of(const ir::Item& array) {
  std::vector<Polynomial> extents;
  extents.reserve(array.axes.size());
  for (const ir::Axis& axis : array.axes)
    extents.push_back(axis.extent ? evaluate(axis.extent) : symbols_.unknown());
  return extents;
}

void Walker::note_captures(Kernel& kernel) {
  for (const ir::Item& item : kernel.directive->items) {
    if (item.provisional) continue;
    const ir::Type& type = pointers_.program.type(item.type);
    const Polynomial address = evaluate(item.address);
    const bool is_aggregate = type.kind >= ir::Type::Kind::kArray || !item.axes.empty() ||
                              item.holder || item.shape != ir::Shape::kWhole ||
                              evaluate(item.bytes) != type.size;
    const bool is_known = llvm::any_of(kernel.captures, [&](const Kernel::Capture& other) {
      return other.item->name == item.name;
    });
    if (item.action == Action::kMap && !is_aggregate && type.kind != ir::Type::Kind::kPointer) {
      copied_.push_back(address);
    } else if (is_known || !cursor_.path || llvm::is_contained(copied_, address)) {
      continue;
    } else if (item.action == Action::kPrivate && type.kind == ir::Type::Kind::kPointer &&
               item.to_device) {
      if (is_set_first(*kernel.code, item.variable) != true)
        kernel.captures.push_back({&item, flow_.memory.load_pointer(state(), address), true});
    } else if (item.action == Action::kMap || item.action == Action::kLookUp) {
      kernel.captures.push_back(
          {&item, address, false, may_overshoot(item, address), extents_of(item)});
      note_strides(kernel.captures.back());
    }
  }
}

void Walker::launch(const Node& node, const ir::Directive& directive, std::optional<bool> flag) {
  Kernel kernel{.directive = &directive, .code = &node, .step = &cursor_.step(), .flag = flag};
  const llvm::SaveAndRestore scalars(copied_, {});
  for (const Node& queue : directive.queues) kernel.queues.push_back(evaluate(queue));
  note_captures(kernel);
  for (const ir::Item& item : directive.items) {
    if (item.action == Action::kPrivate) bind(item);
  }
  if (!cursor_.path) return;
  kernel.site = {{directive.span}, cursor_.add_point(), state(), call_->activation};
  Kernel& launched = flow_.kernels.emplace_back(std::move(kernel));
  const llvm::SaveAndRestore inside(cursor_.kernel, &launched);
  for (const ir::Item& item : directive.items) {
    if (item.variable >= 0 && item.action != Action::kPrivate) bind(item);
  }
  // If its condition is false, it runs on the host after a fetch of all its data.
  for (const Kernel::Capture& capture : launched.captures) {
    Event* use = access(directive.condition ? Kind::kRead : Kind::kHold, capture.address,
                        std::nullopt, directive.span);
    if (use && directive.condition) use->targets = use->targets.shifted(Offsets::any());
  }
  const std::size_t first_event = flow_.events.size();
  evaluate_all(node);
  for (Kernel::Capture& capture : launched.captures) {
    if (capture.extents.empty()) continue;
    capture.used_without_it =
        used_without(capture, flow_.points[launched.site.point].events, symbols_);
  }
  for (Event& event : llvm::drop_begin(flow_.events, first_event)) {
    for (; event.step != launched.step; event.step = event.step->parent) {
      if (event.region) event.region = seen_outside(*event.region, *event.step, symbols_);
    }
  }
}

}  // namespace ferry::placement
