// Evaluates every frame again and again, until no pointer gains a target.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <unordered_set>

#include "checker/ir/build.h"
#include "checker/placement/limits.h"
#include "checker/placement/pointers/points_to.h"

namespace ferry::placement {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;

struct Value {
  Targets targets;
  Offsets number = Offsets::any();
};

std::int64_t size_of(const Value& bytes) {
  return bytes.number.is_exact() ? bytes.number.sample : kFar;
}

class Solver {
 public:
  explicit Solver(PointsTo& pointers) : pointers_(pointers) {}

  // Writes are gathered once the targets have settled, so that each is listed once.
  void solve() {
    for (const bool gathers : {false, true}) {
      gathers_writes_ = gathers;
      while (pass()) continue;
    }
  }

 private:
  struct Context {
    Frame* frame = nullptr;
    bool on_device = false;
    std::unordered_map<std::int64_t, Value> lets;
    std::vector<Writes*> loops;
    Targets stored_to;  // see Op::kPrevious
  };

  bool pass();
  void run(Frame& frame, const Node& code);
  Value evaluate(const Node& node);
  Value evaluate_effect(const Node& node);
  Value evaluate_all(const Node& node);
  Value arithmetic(const Node& node);
  Value load(const Node& node, const Targets& address);
  Value store(const Node& node);
  Value allocate(const Node& node);
  Value sequence(const Node& node);
  Value call(const Node& node);
  Targets enter(const Node& call, const ir::Function& callee, llvm::ArrayRef<Value> arguments);
  Targets call_library(const Node& call, llvm::ArrayRef<Value> arguments);
  bool has_cells(const Targets& address) const;
  void copy(const Targets& to, const Targets& from, std::int64_t size);
  void directive(const Node& node);
  void bind(const ir::Item& item);
  void spread_escapes();
  void touch(const Targets& address);
  void note_write(const Targets& address, std::int64_t size, bool is_own_variable = false);
  void put(const Targets& address, const Targets& value) {
    has_changed_ |= pointers_.store(address, value);
  }
  Targets variable(std::int64_t number) {
    return Targets(pointers_.variable(*context_->frame, number));
  }
  bool is_fortran() const {
    return pointers_.program.unit(context_->frame->function->unit).language != ir::Language::kC;
  }

  PointsTo& pointers_;
  Context* context_ = nullptr;
  std::vector<Frame*> open_;
  std::unordered_set<const Frame*> visited_;
  int passes_ = 0;
  bool has_changed_ = false;
  bool gathers_writes_ = false;
};

bool Solver::pass() {
  has_changed_ = false;
  ++passes_;
  visited_.clear();
  for (const ir::Global* global : pointers_.program.globals()) {
    if (global->initializer) run(pointers_.startup(*global), global->initializer);
  }
  run(pointers_.frames.front(), pointers_.frames.front().function->body);
  spread_escapes();
  return has_changed_;
}

void Solver::run(Frame& frame, const Node& code) {
  Context context{.frame = &frame, .on_device = frame.on_device};
  const llvm::SaveAndRestore current(context_, &context);
  open_.push_back(&frame);
  evaluate(code);
  open_.pop_back();
}

void Solver::spread_escapes() {
  ObjectSet unknown;
  unknown.set(PointsTo::kUnknown);
  const ObjectSet escaped = pointers_.reachable_from(unknown);
  for (const ObjectId object : escaped) pointers_.objects[object].has_escaped = true;
  put(Targets(PointsTo::kUnknown, Offsets::any()), Targets::anywhere_in(escaped));
}

Value Solver::evaluate(const Node& node) {
  switch (node.op) {
    case Op::kConstant:
      return {{}, Offsets::exactly(node.value)};
    case Op::kLocal:
      return {variable(node.value)};
    case Op::kOuter: {
      Frame* host = context_->frame->enclosing(node[0].value);
      return {host ? Targets(pointers_.variable(*host, node.value)) : pointers_.unknown_pointer()};
    }
    case Op::kGlobal:
      return {Targets(pointers_.global(node.value))};
    case Op::kFunction:
      return {Targets(pointers_.function(node.value))};
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
      return arithmetic(node);
    case Op::kWithin: {
      const Offsets index = evaluate(node[0]).number;
      return {{}, index.is_exact() ? index : Offsets::below(node.value)};
    }
    case Op::kLet:
      return context_->lets[node.value] = evaluate(node[0]);
    case Op::kRecall:
      return context_->lets[node.value];
    case Op::kOtherwise:
    case Op::kDeviceAddress:
    case Op::kHostAddress: {
      const Value first = evaluate(node[0]);
      return {first.targets, evaluate(node.operands.back()).number};
    }
    case Op::kLoad:
      return load(node, evaluate(node[0]).targets);
    case Op::kPrevious:
      return load(node, context_->stored_to);
    case Op::kSequence:
      return sequence(node);
    case Op::kUnknown:
      // What a library's class does with its object is not seen, on either side.
      if (context_->on_device && !is_fortran() && node.scalar == Scalar::kAddress &&
          node.operands.size() == 1)
        put(Targets(PointsTo::kUnknown, Offsets::any()), evaluate(node[0]).targets);
      evaluate_all(node);
      return {node.scalar == Scalar::kAddress ? pointers_.unknown_pointer() : Targets()};
    case Op::kIf: {
      evaluate(node[0]);
      Targets either = evaluate(node[1]).targets;
      either.add(evaluate(node[2]).targets);
      return {either};
    }
    default:
      return evaluate_effect(node);
  }
}

Value Solver::evaluate_effect(const Node& node) {
  switch (node.op) {
    case Op::kStore:
      return store(node);
    case Op::kAllocate:
      return allocate(node);
    case Op::kCall:
      return call(node);
    case Op::kStatement:
    case Op::kScope:
    case Op::kResize:
      return evaluate_all(node);
    case Op::kEscape: {
      const Value data = evaluate(node[0]);
      if (node.value == static_cast<std::int64_t>(ir::Reason::kManaged)) {
        for (const Target& target : data.targets)
          pointers_.objects[target.object].needs_no_mapping = true;
      } else if (!is_fortran()) {
        put(Targets(PointsTo::kUnknown, Offsets::any()), data.targets);
      }
      note_write(Targets::anywhere_in(pointers_.reachable_from(data.targets.objects())), kFar);
      return data;
    }
    case Op::kRead:
    case Op::kWrite:
    case Op::kCopy: {
      const Targets address = evaluate(node[0]).targets;
      const std::int64_t size = size_of(evaluate(node.operands.back()));
      touch(address);
      if (node.op != Op::kRead) note_write(address, size, root_variable(node[0]));
      if (node.op == Op::kCopy) copy(address, evaluate(node[1]).targets, size);
      return {node.op == Op::kCopy ? address : Targets()};
    }
    case Op::kDeclare:
      for (const Target& target : evaluate_all(node).targets)
        pointers_.objects[target.object].needs_no_mapping |= context_->on_device;
      return {};
    case Op::kReturn:
      has_changed_ |= context_->frame->result.add(evaluate(node[0]).targets);
      return {};
    case Op::kLoop:
    case Op::kCount:
      context_->loops.push_back(&context_->frame->loop_writes[&node]);
      if (node.op == Op::kCount)
        store(ir::store(node[0][0], ir::add(node[0], node[2]), node[0].scalar, node[0].value));
      evaluate_all(node);
      context_->loops.pop_back();
      return {};
    case Op::kDirective:
      directive(node);
      return {};
    default:
      evaluate_all(node);
      return {};
  }
}

// Has the value of the first operand.
Value Solver::evaluate_all(const Node& node) {
  if (node.operands.empty()) return {};
  Value first = evaluate(node[0]);
  for (const Node& operand : llvm::drop_begin(node.operands)) evaluate(operand);
  return first;
}

// In Fortran, data escapes only where that is a step of its own. Elsewhere it is an argument that
// a call may copy.
Value Solver::sequence(const Node& node) {
  Value last;
  for (const Node& step : node.operands) {
    last = evaluate(step);
    if (step.op == Op::kEscape && step.value == 0 && is_fortran())
      put(Targets(PointsTo::kUnknown, Offsets::any()), last.targets);
  }
  return last;
}

Value Solver::arithmetic(const Node& node) {
  const Value left = evaluate(node[0]);
  const Value right = evaluate(node[1]);
  if (node.op == Op::kMultiply) return {{}, left.number * right.number};
  if (node.op == Op::kSubtract) {
    if (node[1].scalar == Scalar::kAddress || !right.targets.empty()) return {};
    const Offsets back = right.number * Offsets::exactly(-1);
    return {left.targets.shifted(back), left.number + back};
  }
  Targets targets = left.targets.shifted(right.number);
  targets.add(right.targets.shifted(left.number));
  return {targets, left.number + right.number};
}

Value Solver::load(const Node& node, const Targets& address) {
  if (!node.has(ir::kUnwatched)) touch(address);
  return {node.scalar == Scalar::kAddress ? pointers_.load(address) : Targets()};
}

Value Solver::store(const Node& node) {
  const Targets address = evaluate(node[0]).targets;
  const llvm::SaveAndRestore enclosing(context_->stored_to, address);
  const Value value = evaluate(node[1]);
  if (!node.has(ir::kUnwatched)) touch(address);
  if (node.scalar != Scalar::kOther) note_write(address, node.value, root_variable(node[0]));
  if (node.scalar == Scalar::kAddress) put(address, value.targets);
  return {value.targets};
}

Value Solver::allocate(const Node& node) {
  evaluate_all(node);
  const ObjectId block = pointers_.block(*context_->frame, node, Object::Kind::kBlock);
  pointers_.objects[block].needs_no_mapping |= context_->on_device || node.has(ir::kDeviceMemory);
  return {Targets(block)};
}

bool Solver::has_cells(const Targets& address) const {
  return llvm::all_of(address, [&](const Target& target) {
    const std::vector<Object::Cell>& cells = pointers_.objects[target.object].cells;
    return std::ranges::find(cells, target.offsets, &Object::Cell::offsets) != cells.end();
  });
}

// With no size known, `memcpy(&s.v, &s.u, size)` would move each pointer further on in every pass.
// So in the end, a new place for a pointer stands for the whole object.
void Solver::copy(const Targets& to, const Targets& from, std::int64_t size) {
  touch(from);
  for (const Target& source : from) {
    if (pointers_.objects[source.object].has_escaped)
      put(to.shifted(Offsets::any()), pointers_.unknown_pointer());
    const std::vector<Object::Cell> cells = pointers_.objects[source.object].cells;
    for (const Object::Cell& cell : cells) {
      if (!may_overlap(cell.offsets, ir::kPointerSize, source.offsets, size)) continue;
      Offsets within = cell.offsets + source.offsets * Offsets::exactly(-1);
      if (within.stride >= size) within = Offsets::exactly(within.sample);
      const bool may_run_on =
          size == kFar && passes_ > limits::kMostExactPasses && !has_cells(to.shifted(within));
      put(to.shifted(may_run_on ? Offsets::any() : within), cell.value);
    }
  }
}

Value Solver::call(const Node& node) {
  const Targets pointer = evaluate(node[0]).targets;
  std::vector<Value> arguments;
  for (const Node& argument : llvm::drop_begin(node.operands))
    arguments.push_back(evaluate(argument));
  Targets result;
  for (const ir::Function* callee : pointers_.callees(node, pointer))
    result.add(callee->body ? enter(node, *callee, arguments) : call_library(node, arguments));
  return {result};
}

Targets Solver::enter(const Node& call, const ir::Function& callee,
                      llvm::ArrayRef<Value> arguments) {
  Frame& frame = pointers_.callee(*context_->frame, call, callee, context_->on_device);
  for (const auto& [number, argument] : llvm::enumerate(arguments.take_front(callee.parameters)))
    put(Targets(pointers_.variable(frame, number)), argument.targets);
  for (const Value& extra :
       arguments.drop_front(std::min<std::size_t>(callee.parameters, arguments.size())))
    put(Targets(PointsTo::kUnknown, Offsets::any()), extra.targets);  // as `va_arg` finds it
  if (llvm::is_contained(open_, &frame)) {
    frame.is_recursive = true;
  } else if (visited_.insert(&frame).second) {
    run(frame, callee.body);
  }
  const Writes writes = frame.writes;
  for (const Write& write : writes)
    note_write(Targets(write.target.object, write.target.offsets), write.size);
  return frame.result;
}

// A library may keep its arguments behind what it returns, as a plan for a transform does, and may
// call the functions among them.
Targets Solver::call_library(const Node& call, llvm::ArrayRef<Value> arguments) {
  const Targets made(pointers_.block(*context_->frame, call, Object::Kind::kOpaque),
                     Offsets::any());
  Targets given;
  for (const Value& argument : arguments) {
    given.add(argument.targets);
    for (const Target& target : argument.targets) {
      if (target.offsets.is_exact() && !is_fortran())
        put(Targets(target.object, target.offsets), made);
    }
  }
  const Targets reached = Targets::anywhere_in(pointers_.reachable_from(given.objects()));
  touch(given);
  note_write(reached, kFar);
  for (const ir::Function* callback : pointers_.callbacks(given)) {
    Value argument{reached};
    argument.targets.add(pointers_.unknown_pointer());
    enter(call, *callback, std::vector(callback->parameters, argument));
  }
  Targets result = given.shifted(Offsets::any());
  put(made, result);
  if (call.scalar != Scalar::kAddress) return {};
  result.add(made);
  return result;
}

void Solver::directive(const Node& node) {
  const ir::Directive& directive = context_->frame->function->directives[node.value];
  evaluate(directive.condition);
  for (const ir::Item& item : directive.items) {
    if (item.variable >= 0) bind(item);
    if (item.provisional || (item.variable >= 0 && item.action != ir::Action::kLookUp)) continue;
    for (const Target& target : evaluate(item.address).targets)
      pointers_.objects[target.object].is_reached_by_device = true;
  }
  const llvm::SaveAndRestore side(
      context_->on_device, context_->on_device || directive.construct == ir::Construct::kKernel);
  evaluate_all(node);
}

void Solver::bind(const ir::Item& item) {
  const ObjectId own = pointers_.variable(*context_->frame, item.variable);
  pointers_.objects[own].needs_no_mapping = true;
  const Targets address = evaluate(item.address).targets;
  if (item.action != ir::Action::kPrivate) return put(Targets(own), address);
  const std::int64_t size = size_of(evaluate(item.bytes));
  if (item.to_host) note_write(address, size);
  if (item.indirect) {
    const ObjectId elements = pointers_.block(*context_->frame, item.bytes, Object::Kind::kBlock);
    pointers_.objects[elements].needs_no_mapping = true;
    put(Targets(own), Targets(elements));
  } else if (item.to_device) {
    copy(Targets(own), address, size);
  }
}

void Solver::touch(const Targets& address) {
  if (!context_->on_device) return;
  for (const Target& target : address) pointers_.objects[target.object].is_reached_by_device = true;
}

void Solver::note_write(const Targets& address, std::int64_t size, bool is_own_variable) {
  if (!gathers_writes_) return;
  for (const Target& target : address) {
    for (Writes* loop : context_->loops) loop->insert({target, size});
    if (!is_own_variable) has_changed_ |= context_->frame->writes.insert({target, size}).second;
  }
}

}  // namespace

void solve(PointsTo& pointers) {
  Solver(pointers).solve();
}

}  // namespace ferry::placement
