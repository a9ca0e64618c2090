// The walker's expressions.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/placement/flow/walker.h"

namespace ferry::placement {

using ir::Node;
using ir::Op;
using Kind = Symbol::Kind;

Polynomial Walker::evaluate(const Node& node) {
  if (!cursor_.path && node.op != Op::kSequence) return 0;
  const llvm::SaveAndRestore source(cursor_.code, &node);
  switch (node.op) {
    case Op::kNothing:
    case Op::kLiteral:
      return 0;
    case Op::kConstant:
      return node.text.empty() ? node.value : symbols_.constant(node.text, node.value);
    case Op::kLocal:
      return variable(*call_->activation, node.value);
    case Op::kOuter:
      for (const Call* open = call_; open; open = open->caller) {
        if (open->activation->function().id == node[0].value)
          return variable(*open->activation, node.value);
      }
      return unknown(ir::Scalar::kAddress);
    case Op::kGlobal:
      return global(node.value);
    case Op::kFunction:
      return symbols_.pointer(Targets(pointers_.function(node.value)));
    case Op::kWithin:
      return symbols_.subscript(evaluate(node[0]), node.value);
    case Op::kEach: {
      const Polynomial first = evaluate(node[0]);
      const Polynomial count = evaluate(node[1]);
      each_.push_back({*symbols_.unknown().as_symbol(), first, count});
      return Polynomial::symbol(each_.back().counter);
    }
    case Op::kLet:
      return call_->lets[node.value] = evaluate(node[0]);
    case Op::kRecall:
      return call_->lets[node.value];
    case Op::kSurely:
      return decide(node[0], true).value_or(false) ? 1 : 0;
    case Op::kOtherwise: {
      const Polynomial value = evaluate(node[0]);
      return symbols_.is_opaque(value) ? evaluate(node[1]) : value;
    }
    case Op::kAnd:
    case Op::kOr:
      evaluate(node[0]);
      perhaps({[&] { return evaluate(node[1]); }, [] { return Polynomial(); }});
      return symbols_.unknown();
    case Op::kDeviceAddress:
    case Op::kHostAddress:
      throw Refusal{node.span,
                    "this asks the runtime for an address, so the data's uses cannot be followed"};
    default:
      if (node.op >= Op::kAdd && node.op <= Op::kMaximum) return arithmetic(node);
      if (node.op >= Op::kLoad && node.op <= Op::kComplete) return change_storage(node);
      if (node.op >= Op::kStatement) return control(node);
      evaluate_all(node);
      return unknown(node.scalar);
  }
}

Polynomial Walker::evaluate_all(const Node& node) {
  Polynomial last;
  for (const Node& operand : node.operands) last = evaluate(operand);
  return last;
}

Polynomial Walker::arithmetic(const Node& node) {
  const Polynomial left = evaluate(node[0]);
  const Polynomial right = evaluate(node[1]);
  if (node.op == Op::kAdd) return left + right;
  if (node.op == Op::kMultiply) return symbols_.multiply(left, right);
  if (node.op != Op::kSubtract) return symbols_.operation(node.op, left, right);
  const bool is_of_two_blocks =
      symbols_.base_of(right) && symbols_.base_of(left) != symbols_.base_of(right);
  return is_of_two_blocks ? symbols_.unknown() : left - right;
}

Polynomial Walker::variable(Activation& owner, std::int64_t number) {
  const auto [entry, is_new] = owner.variables.try_emplace(number);
  if (!is_new) return entry->second;
  return entry->second =
             symbols_.add({.kind = Kind::kVariable,
                           .activation = &owner,
                           .number = number,
                           .is_address = true,
                           .targets = Targets(pointers_.variable(*owner.frame, number))});
}

Polynomial Walker::global(ir::Id id) {
  const auto [entry, is_new] = globals_.try_emplace(id);
  if (!is_new) return entry->second;
  return entry->second = symbols_.add({.kind = Kind::kVariable,
                                       .number = id,
                                       .is_address = true,
                                       .targets = Targets(pointers_.global(id))});
}

Polynomial Walker::unknown(ir::Scalar scalar) {
  if (scalar != ir::Scalar::kAddress) return symbols_.unknown();
  return symbols_.pointer(pointers_.unknown_pointer());
}

Polynomial Walker::either(llvm::ArrayRef<Polynomial> values) {
  if (values.empty()) return 0;
  if (llvm::all_equal(values)) return values.front();
  Targets targets;
  for (const Polynomial& value : values) targets.add(symbols_.targets_of(value));
  return targets.empty() ? symbols_.unknown() : symbols_.pointer(std::move(targets));
}

// Evaluates the condition. With `trusts_numbers`, it is one that a front end has made up.
std::optional<bool> Walker::decide(const Node& condition, bool trusts_numbers) {
  if (condition.op == Op::kNot) {
    const std::optional<bool> opposite = decide(condition[0], trusts_numbers);
    return opposite ? std::optional(!*opposite) : std::nullopt;
  }
  if (condition.op == Op::kEqual || condition.op == Op::kLess)
    return compare(condition, trusts_numbers);
  if (condition.op == Op::kAnd || condition.op == Op::kOr) {
    const bool settles = condition.op == Op::kOr;
    const std::optional<bool> left = decide(condition[0], trusts_numbers);
    if (left) return *left == settles ? left : decide(condition[1], trusts_numbers);
    perhaps({[&] { return evaluate(condition[1]); }, [] { return Polynomial(); }});
    return std::nullopt;
  }
  const Polynomial value = evaluate(condition);
  const std::optional<SymbolId> base = symbols_.base_of(value);
  if (base && symbols_[*base].is_storage()) return true;
  const bool is_known = condition.op == Op::kSurely || condition.op == Op::kRecall ||
                        condition.scalar == ir::Scalar::kAddress || trusts_numbers;
  const Polynomial number = trusts_numbers ? symbols_.value_of(value) : value;
  return is_known && number.is_constant() ? std::optional(number != 0) : std::nullopt;
}

std::optional<bool> Walker::compare(const Node& test, bool trusts_numbers) {
  const Polynomial left = evaluate(test[0]);
  const Polynomial right = evaluate(test[1]);
  const std::optional<SymbolId> base = symbols_.base_of(left + right);
  if (test.op == Op::kEqual && base && symbols_[*base].is_storage() && (left == 0 || right == 0))
    return false;
  const bool is_null_test = test[0].scalar == ir::Scalar::kAddress && right == 0;
  const std::optional<std::int64_t> gap = symbols_.difference(left, right);
  if (!gap || (!trusts_numbers && !is_null_test)) return std::nullopt;
  return test.op == Op::kEqual ? *gap == 0 : *gap < 0;
}

}  // namespace ferry::placement
