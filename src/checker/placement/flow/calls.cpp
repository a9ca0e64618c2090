// The walker's calls, and the start of the program.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/ir/build.h"
#include "checker/placement/flow/walker.h"
#include "checker/placement/limits.h"

namespace ferry::placement {

using ir::Node;

// Some allocations turn out never to happen, as when a Fortran assignment keeps its shape. Without
// them more pointers have one target, so the program is followed again.
std::unique_ptr<Flow> follow(PointsTo& pointers) {
  solve(pointers);
  auto flow = std::make_unique<Flow>(pointers);
  Walker(*flow).run();
  ObjectSet never_made;
  for (const auto& [id, object] : llvm::enumerate(pointers.objects)) {
    if (object.kind == Object::Kind::kBlock && object.is_reached_by_device &&
        !object.needs_no_mapping)
      never_made.set(id);
  }
  for (const Event& event : flow->events) {
    if (event.kind == Event::Kind::kBirth)
      never_made.intersectWithComplement(event.targets.objects());
  }
  if (never_made.empty()) return flow;
  pointers.forget(never_made);
  flow = std::make_unique<Flow>(pointers);
  Walker(*flow).run();
  return flow;
}

void Walker::run() {
  enter(pointers_.frames.front(), {});
}

// Every global begins its life before the first initializer runs.
void Walker::start_program() {
  for (const ir::Global* known : pointers_.program.globals()) {
    const llvm::SaveAndRestore source(cursor_.code, &known->initializer);
    begin_life(global(known->id), symbols_.stored(known->size, nullptr), true,
               known->variable.span);
  }
  for (Event& zeroing : flow_.events) zeroing.is_static_value = true;
  for (const ir::Global* known : pointers_.program.globals()) {
    if (!known->is_defined)
      state() = flow_.memory.havoc(state(), symbols_.targets_of(global(known->id)), kFar);
    if (!known->initializer) continue;
    Call startup{.activation = &flow_.activations.emplace_back(&pointers_.startup(*known)),
                 .caller = call_};
    const llvm::SaveAndRestore current(call_, &startup);
    const std::size_t first = flow_.events.size();
    evaluate(known->initializer);
    for (Event& event : llvm::drop_begin(flow_.events, first))
      event.is_static_value = !ir::has_call(known->initializer);
  }
}

Polynomial Walker::call(const Node& node) {
  const Targets pointer = symbols_.targets_of(evaluate(node[0]));
  std::vector<Polynomial> arguments;
  for (const Node& argument : llvm::drop_begin(node.operands))
    arguments.push_back(evaluate(argument));
  if (!cursor_.path) return 0;
  const auto is_of_components = [&](const Node& argument) {
    return argument.op == ir::Op::kLocal && frame().function->variables[argument.value].is_packed;
  };
  const llvm::SaveAndRestore passes(
      passes_components_, passes_components_ || llvm::any_of(node.operands, is_of_components));
  std::vector<std::function<Polynomial()>> arms;
  for (const ir::Function* callee : pointers_.callees(node, pointer)) {
    arms.emplace_back([&, callee] {
      if (!callee->body) return call_library(node, *callee, arguments);
      return enter(pointers_.callee(frame(), node, *callee, cursor_.kernel != nullptr), arguments);
    });
  }
  if (!node[0] || pointer.objects().test(PointsTo::kUnknown)) {
    UnseenCall& unseen = flow_.unseen_calls.emplace_back(node.span);
    for (const Polynomial& argument : arguments)
      unseen.arguments |= symbols_.targets_of(argument).objects();
  }
  if (arms.empty()) return unknown(node.scalar);
  return arms.size() == 1 ? arms.front()() : perhaps(arms);
}

// A recursive function is followed as a loop whose rounds are its calls.
Polynomial Walker::enter(Frame& frame, llvm::ArrayRef<Polynomial> arguments) {
  for (Call* open = call_; open; open = open->caller) {
    if (open->activation->frame == &frame) return recurse(*open);
  }
  const Activation* caller = call_ ? call_->activation : nullptr;
  Call callee{.activation = &flow_.activations.emplace_back(&frame, caller), .caller = call_};
  const llvm::SaveAndRestore current(call_, &callee);
  cursor_.open(Step::Kind::kCall);
  Step& step =
      frame.is_recursive ? cursor_.open(Step::Kind::kLoop, limits::kUnknownNumber) : cursor_.step();
  callee.activation->step = &step;
  if (frame.is_recursive) {
    step.start = symbols_.tick();
    state() = flow_.memory.havoc(state(), frame.writes);
    if (!cursor_.kernel) flow_.points[step.first].loop = &step;
  }
  if (!cursor_.kernel) callee.opening = &cursor_.open(Step::Kind::kStatement);
  if (!caller) start_program();
  for (std::size_t number = 0; number < frame.function->parameters; ++number) {
    const Polynomial address = variable(*callee.activation, number);
    const ir::Variable& parameter = frame.function->variables[number];
    const bool is_pointer = parameter.is_reference ||
                            pointers_.program.type(parameter.type).kind == ir::Type::Kind::kPointer;
    const std::int64_t size =
        is_pointer ? ir::kPointerSize : pointers_.program.type(parameter.type).size;
    begin_life(address, size, false, parameter.span);
    access(Event::Kind::kWrite, address, size, parameter.span);
    if (number < arguments.size() && !frame.is_recursive)
      put(address, size, arguments[number], is_pointer, caller);
  }
  evaluate(frame.function->body);
  if (callee.opening) end_opening(closing_site().value_or(Site()).position);
  land(ir::kReturnLabel);
  for (const PointId next : callee.returns_to) {
    if (cursor_.path) cursor_.connect(cursor_.path.point, next);
  }
  if (frame.is_recursive) cursor_.close();
  cursor_.close();
  return either(callee.results);
}

Polynomial Walker::recurse(Call& open) {
  const Frame& frame = *open.activation->frame;
  if (!frame.is_recursive)
    throw Refusal{frame.function->span, "its recursion is too deep in the calls to follow"};
  cursor_.note_recursion(*open.activation->step);
  cursor_.connect(cursor_.add_point(), open.activation->step->first);
  open.returns_to.push_back(cursor_.add_point());
  if (!cursor_.kernel) flow_.points[open.returns_to.back()].loop = open.activation->step;
  state() = flow_.memory.havoc(state(), frame.writes);
  return frame.result.empty() ? symbols_.unknown() : symbols_.pointer(frame.result);
}

Polynomial Walker::call_library(const Node& node, const ir::Function& callee,
                                llvm::ArrayRef<Polynomial> arguments) {
  if (llvm::StringRef(callee.name).ends_with("setjmp"))
    throw Refusal{node.span, "a jump back to here cannot be followed"};
  Targets given;
  for (const Polynomial& argument : arguments) given.add(symbols_.targets_of(argument));
  const std::vector<const ir::Function*> callbacks = pointers_.callbacks(given);
  if (callee.origin == ir::Function::Origin::kProgram)
    flow_.unseen_calls.push_back({node.span, &callee, given.objects()});
  for (const auto& [index, argument] : llvm::enumerate(arguments)) {
    const llvm::SaveAndRestore source(cursor_.code, &node[index + 1]);
    use_in_any_way(argument, node.span);
  }
  const std::size_t first_event = flow_.events.size();
  for (const ir::Function* callback : callbacks) {
    Frame& called = pointers_.callee(frame(), node, *callback, cursor_.kernel != nullptr);
    frame().loop_writes[&node].insert(called.writes.begin(), called.writes.end());
    repeat(node, limits::kUnknownNumber, [&](Step&) {
      const Path end = cursor_.path;
      enter(called, {});
      return end;
    });
  }
  for (Event& event : llvm::drop_begin(flow_.events, first_event)) event.is_in_callback = true;
  if (node.scalar != ir::Scalar::kAddress) return symbols_.unknown();
  Targets result = given.shifted(Offsets::any());
  result.add(Target{pointers_.block(frame(), node, Object::Kind::kOpaque), Offsets::any()});
  return symbols_.pointer(std::move(result));
}

}  // namespace ferry::placement
