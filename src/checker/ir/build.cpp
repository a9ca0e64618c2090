// Recognises counted loops in the IR, so that every way to spell one in the source is covered.
#include "checker/ir/build.h"

#include <algorithm>
#include <optional>

namespace ferry::ir {
namespace {

bool is_variable(const Node& node) {
  return node.op == Op::kLocal || node.op == Op::kGlobal;
}

bool is_same_variable(const Node& left, const Node& right) {
  return is_variable(left) && left.op == right.op && left.value == right.value;
}

bool loads(const Node& node, const Node& variable) {
  return node.op == Op::kLoad && is_same_variable(node[0], variable);
}

bool mentions(const Node& node, const Node& variable) {
  return is_same_variable(node, variable) ||
         std::ranges::any_of(node.operands,
                             [&](const Node& part) { return mentions(part, variable); });
}

bool stores_to(const Node& node, const Node& variable) {
  return (node.op == Op::kStore && is_same_variable(node[0], variable)) ||
         std::ranges::any_of(node.operands,
                             [&](const Node& part) { return stores_to(part, variable); });
}

bool depends_on(const Node& expression, const Node& body) {
  if (is_variable(expression)) return stores_to(body, expression);
  return expression.op == Op::kStore ||
         std::ranges::any_of(expression.operands,
                             [&](const Node& part) { return depends_on(part, body); });
}

struct Stride {
  Node counter;
  Node amount;
  bool falls = false;
};

std::optional<Stride> stride_of(const Node& step) {
  if (step.op == Op::kStatement) return stride_of(step[0]);
  if (step.op == Op::kSequence && !step.operands.empty()) {
    const bool rest_is_pure =
        std::all_of(step.operands.begin() + 1, step.operands.end(), is_variable);
    return rest_is_pure ? stride_of(step[0]) : std::nullopt;
  }
  if (step.op != Op::kStore || !is_variable(step[0]) || step.scalar == Scalar::kOther)
    return std::nullopt;
  const Node& sum = step[1];
  if (sum.op != Op::kAdd && sum.op != Op::kSubtract) return std::nullopt;
  if ((sum[0].op != Op::kPrevious && !loads(sum[0], step[0])) || mentions(sum[1], step[0]))
    return std::nullopt;
  if (sum.op == Op::kSubtract) return Stride{step[0], subtract(constant(0), sum[1]), true};
  return Stride{step[0], sum[1], sum[1].op == Op::kConstant && sum[1].value < 0};
}

std::optional<Node> counted(const Node& condition, const Node& body, const Stride& stride) {
  const bool is_negated = condition.op == Op::kNot;
  const Node& test = is_negated ? condition[0] : condition;
  if (test.op != Op::kLess && (test.op != Op::kEqual || !is_negated)) return std::nullopt;
  const bool counter_is_left = loads(test[0], stride.counter);
  const Node& counter = test[counter_is_left ? 0 : 1];
  Node limit = test[counter_is_left ? 1 : 0];
  if (!loads(counter, stride.counter) || mentions(limit, stride.counter)) return std::nullopt;
  if (stores_to(body, stride.counter) || depends_on(limit, body) ||
      depends_on(stride.amount, body)) {
    return std::nullopt;
  }
  const std::int64_t direction = stride.falls ? -1 : 1;
  if (test.op == Op::kLess) {
    if ((counter_is_left != is_negated) == stride.falls) return std::nullopt;
    if (is_negated) limit = add(std::move(limit), constant(direction));
  }
  return make(Op::kCount, counter, std::move(limit), stride.amount, Node{}).valued(direction);
}

// The last thing that a body does, looking into blocks. Null if a jump can go round it.
Node* last_statement(Node& body) {
  if (body.op == Op::kScope || body.op == Op::kStatement) return last_statement(body.operands[0]);
  if (body.op == Op::kLabel) return nullptr;
  if (body.op != Op::kSequence || stride_of(body)) return &body;
  return body.operands.empty() ? nullptr : last_statement(body.operands.back());
}

}  // namespace

Node loop(Node condition, Node body, Node step) {
  Node* stepper = step ? &step : last_statement(body);
  if (const auto stride = stepper ? stride_of(*stepper) : std::nullopt) {
    Node taken = std::exchange(*stepper, {});
    if (std::optional<Node> count = counted(condition, body, *stride)) {
      count->operands.back() = std::move(body);
      return std::move(*count);
    }
    *stepper = std::move(taken);
  }
  return make(Op::kLoop, std::move(condition), std::move(body), std::move(step));
}

void set_flag(Node& code, std::initializer_list<Op> kinds, Flag flag) {
  if (std::ranges::find(kinds, code.op) != kinds.end()) code.flags |= flag;
  for (Node& part : code.operands) set_flag(part, kinds, flag);
}

bool has_call(const Node& code) {
  return code.op == Op::kCall || std::ranges::any_of(code.operands, has_call);
}

}  // namespace ferry::ir
