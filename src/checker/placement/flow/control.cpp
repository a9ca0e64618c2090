// The walker's statements, branches, loops and jumps, and the positions at which lines can go.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/ir/build.h"
#include "checker/placement/flow/walker.h"
#include "checker/placement/limits.h"

namespace ferry::placement {
namespace {

using ir::Node;
using ir::Op;
using Edge = Position::Edge;

// In Fortran, `a = b` allocates `a` anew unless it has the right shape already.
bool is_test_of_shapes(const Node& condition) {
  return condition.op == Op::kOr && condition[1].op == Op::kSurely;
}

}  // namespace

Polynomial Walker::control(const Node& node) {
  switch (node.op) {
    case Op::kStatement:
      return statement(node);
    case Op::kSequence:
      return sequence(node);
    case Op::kScope:
      return scope(node);
    case Op::kIf:
      return branch(node);
    case Op::kCall:
      return call(node);
    case Op::kThreads: {
      const llvm::SaveAndRestore team(open_thread_teams_, open_thread_teams_ + 1);
      return evaluate_all(node);
    }
    case Op::kLoop:
      loop(node);
      return 0;
    case Op::kCount:
      count(node);
      return 0;
    case Op::kJump:
      jump(node.value);
      return 0;
    case Op::kReturn:
      call_->results.push_back(evaluate(node[0]));
      return 0;
    case Op::kStop:
      if (node.has(ir::kPerhaps) && resumes_after_throw_)
        throw Refusal{node.span,
                      "the program catches this exception and goes on, so an update that the "
                      "exception passes over would be lost; return an error in its place"};
      state() = nullptr;
      return 0;
    case Op::kDirective:
      directive(node);
      return 0;
    default:
      return evaluate_all(node);
  }
}

// No line goes into a kernel, a team of threads, a macro or a library's header.
std::optional<Site> Walker::site(const Position& position) const {
  const ir::Function& function = *frame().function;
  if (!cursor_.path || cursor_.kernel || open_thread_teams_ > 0 || !position.statement ||
      position.statement.in_macro || function.origin != ir::Function::Origin::kProgram ||
      !function.declaration.contains(position.statement))
    return std::nullopt;
  return Site{position, cursor_.path.point, cursor_.path.state, call_->activation};
}

void Walker::end_opening(const Position& position) {
  if (!call_->opening || call_->opening != &cursor_.step()) return;
  cursor_.close();
  std::exchange(call_->opening, nullptr)->after = site(position);
}

Polynomial Walker::statement(const Node& node) {
  if (cursor_.kernel) return evaluate(node[0]);
  const bool needs_block = !node.has(ir::kInBlock);
  const ir::Span span = &node == directive_body_ ? ir::Span() : node.span;
  if (!needs_block) end_opening({span, Edge::kOpening});
  const std::size_t jumps = call_->jumps.size();
  Step& step = cursor_.open(Step::Kind::kStatement);
  step.before = site({span, Edge::kBefore, needs_block});
  const Polynomial value = evaluate(node[0]);
  cursor_.close();
  if (call_->jumps.size() <= jumps) step.after = site({span, Edge::kAfter, needs_block});
  if (!needs_block) call_->last_statement = &step;
  return value;
}

// What follows a jump that has not landed may be passed over, as a branch may.
Polynomial Walker::sequence(const Node& node) {
  const llvm::SaveAndRestore in_try(resumes_after_throw_,
                                    resumes_after_throw_ || node.has(ir::kPerhaps));
  for (const Node& part : node.operands) {
    if (part.op == Op::kLabel) call_->label_depths[part.value] = call_->cleanups.size();
  }
  const std::size_t jumps = call_->jumps.size();
  Step* rest = nullptr;
  Polynomial value;
  for (const Node& part : node.operands) {
    if (part.op == Op::kLabel) {
      if (std::exchange(rest, nullptr)) cursor_.close();
      land(part.value);
      continue;
    }
    if (!cursor_.path) continue;
    if (!rest && call_->jumps.size() > jumps)
      rest = &cursor_.open(Step::Kind::kBranch, limits::kBranchOdds);
    value = evaluate(part);
  }
  if (rest) cursor_.close();
  return value;
}

// After the last statement of the block, or in an empty function before its closing brace.
std::optional<Site> Walker::closing_site() const {
  const Step* last = call_->last_statement;
  const ir::Span& whole = frame().function->declaration;
  if (!last) {
    if (is_fortran() || frame().function->span.end + 2 >= whole.end) return std::nullopt;
    return site({{whole.file, whole.end - 1, whole.end, whole.in_macro}, Edge::kBefore});
  }
  if (!last->before) return std::nullopt;
  for (PointId point = cursor_.path.point; point != last->last;
       point = flow_.points[point].previous.front()) {
    if (flow_.points[point].previous.size() != 1 || point < last->last) return std::nullopt;
  }
  return site({last->before->position.statement, Edge::kClosing});
}

Polynomial Walker::scope(const Node& node) {
  const PointId start = cursor_.path.point;
  call_->cleanups.push_back(&node[1]);
  const Polynomial value = evaluate(node[0]);
  call_->cleanups.pop_back();
  if (!cursor_.path) return value;
  const bool has_statements = call_->last_statement && call_->last_statement->first > start;
  const bool is_empty_function = frame().function->name.starts_with('~') && !call_->last_statement;
  if (is_empty_function) end_opening({});
  Step& closing = cursor_.open(Step::Kind::kStatement);
  if (has_statements || is_empty_function) closing.before = closing_site();
  evaluate(node[1]);
  cursor_.close();
  return value;
}

Polynomial Walker::branch(const Node& node) {
  if (is_reallocation(node))
    return reallocate(node[1], pointers_.block(frame(), node[2], Object::Kind::kBlock));
  if (is_test_of_shapes(node[0])) {
    bool may_differ = false;
    const Node* test = &node[0];
    for (; test->op == Op::kOr; test = &(*test)[0])
      may_differ |= decide((*test)[1][0], true).outcome != false;
    may_differ |= decide((*test)[0], true).outcome != false;
    const llvm::SaveAndRestore assigns(may_keep_block_, true);
    return evaluate(node[may_differ && !cursor_.kernel ? 1 : 2]);
  }
  const Test test = decide(node[0], false);
  if (test.outcome) return evaluate(node[*test.outcome ? 1 : 2]);
  const auto take = [&](const Node& arm, llvm::ArrayRef<Polynomial> positive) {
    cursor_.step().turn = test.turn;
    for (const Polynomial& number : positive)
      state() = flow_.memory.assume_positive(state(), number);
    return evaluate(arm);
  };
  return perhaps({[&] { return take(node[1], test.positive_if_true); },
                  [&] { return take(node[2], test.positive_if_false); }});
}

Polynomial Walker::perhaps(llvm::ArrayRef<std::function<Polynomial()>> arms) {
  if (!cursor_.path) return 0;
  const Path start = cursor_.path;
  Path joined;
  std::vector<Polynomial> values;
  for (const std::function<Polynomial()>& arm : arms) {
    cursor_.path = start;
    cursor_.open(Step::Kind::kBranch, limits::kBranchOdds);
    const Polynomial value = arm();
    cursor_.close();
    if (cursor_.path) values.push_back(value);
    cursor_.join(joined);
    joined = cursor_.path;
  }
  return either(values);
}

// One round stands for all, since whatever the loop may change is unknown at its top. `round`
// returns the path on which the loop ends.
void Walker::repeat(const Node& node, double rounds, llvm::function_ref<Path(Step&)> round) {
  if (!cursor_.path) return;
  Step& step = cursor_.open(Step::Kind::kLoop, std::max(rounds, 1.0));
  step.start = symbols_.tick();
  step.leaves_early = node.has(ir::kLeavesEarly);
  state() = flow_.memory.havoc(state(), frame().loop_writes[&node]);
  const PointId top = cursor_.add_point();
  if (!cursor_.kernel) flow_.points[top].loop = &step;
  const Path end = round(step);
  if (cursor_.path) cursor_.connect(cursor_.path.point, top);
  cursor_.path = end;
  cursor_.close();
}

void Walker::loop(const Node& node) {
  repeat(node, limits::kUnknownNumber, [&](Step&) {
    if (node.has(ir::kBodyFirst)) evaluate(node[1]);
    evaluate(node[0]);
    const bool is_endless =
        node[0].op == Op::kConstant && node[0].value != 0 && node[0].text.empty();
    const Path end = is_endless ? Path() : cursor_.path;
    if (!node.has(ir::kBodyFirst)) evaluate(node[1]);
    evaluate(node[2]);
    return end;
  });
}

// A pointer that steps through an array, as in a range-based `for`, gets a counter of elements.
bool Walker::count_elements(const Node& node) {
  const Polynomial pointer = evaluate(node[0][0]);
  const Polynomial first = load(node[0], pointer);
  const Polynomial limit = evaluate(node[1]);
  const Polynomial stride = symbols_.value_of(evaluate(node[2]));
  const auto [count, rest] = (limit - first).divide(stride);
  if (!stride.is_constant() || stride.constant_term() <= 0 || rest != 0 ||
      !symbols_.base_of(first) || symbols_.base_of(first) != symbols_.base_of(limit))
    return false;
  count_rounds(node, pointer, limit, Range{0, 0, count},
               [&](const Polynomial& index) { return first + index * stride; });
  return true;
}

void Walker::count(const Node& node) {
  if (node[0].scalar == ir::Scalar::kAddress && count_elements(node)) return;
  const Polynomial counter = evaluate(node[0][0]);
  Polynomial first = load(node[0], counter);
  if (first.as_symbol() && symbols_[*first.as_symbol()].kind == Symbol::Kind::kStored &&
      symbols_[*first.as_symbol()].holders.back() == counter &&
      symbols_[*first.as_symbol()].holders.front() == counter)
    first = *symbols_[*first.as_symbol()].definition;
  const Polynomial limit = evaluate(node[1]);
  const Polynomial stride = evaluate(node[2]);
  const Polynomial count =
      (stride == -1 ? first - limit : limit - first) + (node.value == 0 ? 1 : 0);
  const bool is_even = (stride == 1 || stride == -1) && node[0].scalar == ir::Scalar::kInteger;
  const Range range{0, stride == 1 ? first : first - count + 1, count};
  count_rounds(node, counter, limit, is_even ? std::optional(range) : std::nullopt,
               std::identity());
}

// In a round, the counter has `value_in(index)`, for a new symbol that takes the range's values.
void Walker::count_rounds(const Node& node, const Polynomial& counter, const Polynomial& limit,
                          const std::optional<Range>& range,
                          llvm::function_ref<Polynomial(const Polynomial&)> value_in) {
  const bool is_pointer = node[0].scalar == ir::Scalar::kAddress;
  repeat(node, range ? symbols_.estimate(range->count) : limits::kUnknownNumber, [&](Step& step) {
    // The limit is read again in each round, and in C it may have changed.
    const bool is_fixed = node.value == 0 || evaluate(node[1]) == limit;
    const Path end = cursor_.path;
    access(Event::Kind::kWrite, counter, node[0].value, node[0].span);
    if (range && is_fixed && cursor_.path) {
      const Polynomial index = symbols_.unknown();
      step.range = {*index.as_symbol(), range->first, range->count};
      state() = flow_.memory.store(state(), counter, node[0].value, value_in(index), is_pointer);
    }
    evaluate(node[3]);
    return end;
  });
}

// The scopes that it leaves end here, within the statement that jumps.
void Walker::jump(std::int64_t label) {
  const std::size_t depth = label == ir::kReturnLabel ? 0 : call_->label_depths[label];
  const std::vector<const Node*> cleanups = call_->cleanups;
  for (const Node* cleanup : llvm::reverse(llvm::drop_begin(cleanups, depth))) evaluate(*cleanup);
  const bool ends_program = label == ir::kReturnLabel && !call_->caller;
  if (cursor_.path && !ends_program) call_->jumps.push_back({label, cursor_.path});
  state() = nullptr;
}

void Walker::land(std::int64_t label) {
  for (const Jump& jump : call_->jumps) {
    if (jump.label == label) cursor_.join(jump.path);
  }
  std::erase_if(call_->jumps, [&](const Jump& jump) { return jump.label == label; });
}

}  // namespace ferry::placement
