// The walker's conditions: whether their outcome is known, and what each outcome shows.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/flow/walker.h"

namespace ferry::placement {

using ir::Node;
using ir::Op;

// Evaluates the condition. With `trusts_numbers`, it is one that a front end has made up.
Walker::Test Walker::decide(const Node& condition, bool trusts_numbers) {
  if (condition.op == Op::kNot) {
    Test test = decide(condition[0], trusts_numbers);
    if (test.outcome) test.outcome = !*test.outcome;
    std::swap(test.positive_if_true, test.positive_if_false);
    return test;
  }
  if (condition.op == Op::kEqual || condition.op == Op::kLess)
    return compare(condition, trusts_numbers);
  if (condition.op == Op::kAnd || condition.op == Op::kOr)
    return combine(condition, trusts_numbers);
  const Polynomial value = evaluate(condition);
  const std::optional<SymbolId> base = symbols_.base_of(value);
  if (base && symbols_[*base].is_storage()) return {true};
  const bool is_known = condition.op == Op::kSurely || condition.op == Op::kRecall ||
                        condition.scalar == ir::Scalar::kAddress || trusts_numbers;
  const Polynomial number = trusts_numbers ? symbols_.value_of(value) : value;
  if (is_known && number.is_constant()) return {number != 0};
  return {.turn = turn_of(value, 0)};
}

Walker::Test Walker::combine(const Node& condition, bool trusts_numbers) {
  const bool settles = condition.op == Op::kOr;
  const Test left = decide(condition[0], trusts_numbers);
  if (left.outcome) return *left.outcome == settles ? left : decide(condition[1], trusts_numbers);
  Test right;
  perhaps({[&] { return right = decide(condition[1], false), Polynomial(); },
           [] { return Polynomial(); }});
  const auto if_both_agree = settles ? &Test::positive_if_false : &Test::positive_if_true;
  Test both;
  llvm::append_range(both.*if_both_agree, left.*if_both_agree);
  llvm::append_range(both.*if_both_agree, right.*if_both_agree);
  return both;
}

Walker::Test Walker::compare(const Node& test, bool trusts_numbers) {
  const Polynomial left = evaluate(test[0]);
  const Polynomial right = evaluate(test[1]);
  const std::optional<SymbolId> base = symbols_.base_of(left + right);
  if (test.op == Op::kEqual && base && symbols_[*base].is_storage() && (left == 0 || right == 0))
    return {false};
  const bool is_null_test = test[0].scalar == ir::Scalar::kAddress && right == 0;
  const std::optional<std::int64_t> gap = symbols_.difference(left, right);
  if (gap && (trusts_numbers || is_null_test))
    return {test.op == Op::kEqual ? *gap == 0 : *gap < 0};
  if (test.op == Op::kEqual) return {.turn = turn_of(left, right)};
  if (test.has(ir::kPerhaps)) return {};
  return {.positive_if_true = {right - left}, .positive_if_false = {left - right + 1}};
}

// See Step::turn.
std::optional<SymbolId> Walker::turn_of(const Polynomial& tested, const Polynomial& wanted) {
  if (!tested.as_symbol()) return std::nullopt;
  const Symbol& remainder = symbols_[*tested.as_symbol()];
  if (remainder.op != Op::kRemainder) return std::nullopt;
  const Polynomial& modulus = remainder.operands[1];
  if (!symbols_.is_at_most(2, modulus) || !symbols_.is_at_most(0, wanted) ||
      !symbols_.is_at_most(wanted + 1, modulus))
    return std::nullopt;
  return symbols_.operation(Op::kDivide, remainder.operands[0], modulus).as_symbol();
}

}  // namespace ferry::placement
