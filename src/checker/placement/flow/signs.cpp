#include "checker/placement/flow/signs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace ferry::placement {

Signs::Signs(const Symbols& symbols, State state) : symbols_(symbols) {
  for (const Premise* known = state ? state->premises : nullptr; known; known = known->earlier)
    assume_positive(known->number);
}

void Signs::assume_positive(const Polynomial& number) {
  const Polynomial value = symbols_.value_of(number);
  if (!value.is_constant() && !value.is_unwieldy()) premises_.push_back(value);
}

Sign Signs::sign_of(const Polynomial& number) const {
  const std::int64_t bound = least(number).value_or(-1);
  return bound > 0 ? Sign::kPositive : bound == 0 ? Sign::kNatural : Sign::kUnknown;
}

Signs::Bound Signs::least(const Polynomial& number) const {
  const Polynomial value = symbols_.value_of(number);
  if (value.is_unwieldy()) return std::nullopt;
  if (value.is_constant()) return value.constant_term();
  return std::max(least_by_premises(value), least_by_symbols(value));
}

// From a premise that has the same terms, but for a factor.
Signs::Bound Signs::least_by_premises(const Polynomial& value) const {
  const auto terms_of = [](const Polynomial& sum) {
    return (sum - sum.constant_term()).divide(sum.term_divisor()).quotient;
  };
  const Polynomial terms = terms_of(value);
  Bound best;
  for (const Polynomial& premise : premises_) {
    if (terms_of(premise) != terms) continue;
    const std::int64_t bound =
        llvm::divideCeilSigned(1 - premise.constant_term(), premise.term_divisor());
    best = std::max(best, Bound(bound * value.term_divisor() + value.constant_term()));
  }
  return best;
}

Signs::Bound Signs::least_by_symbols(Polynomial value) const {
  for (const SymbolId id : value.symbols()) {
    const Polynomial symbol = Polynomial::symbol(id);
    const Bound bound = std::max(least_by_premises(symbol), least_result(symbols_[id]));
    if (!bound || (symbol + *bound).is_unwieldy()) return std::nullopt;
    value = value.substitute(id, symbol + *bound);
    if (value.is_unwieldy()) return std::nullopt;
  }
  const auto is_added = [](const Polynomial::Term& term) { return term.coefficient > 0; };
  return llvm::all_of(value.terms(), is_added) ? Bound(value.constant_term()) : std::nullopt;
}

Signs::Bound Signs::least_result(const Symbol& operation) const {
  if (operation.kind != Symbol::Kind::kOperation) return std::nullopt;
  const Bound left = least(operation.operands[0]);
  const Bound right = least(operation.operands[1]);
  if (operation.op == ir::Op::kMinimum) return std::min(left, right);
  if (operation.op == ir::Op::kMaximum) return std::max(left, right);
  if (left < 0 || right < 1) return std::nullopt;
  const bool is_share =
      operation.op == ir::Op::kDivide && symbols_.are_equal(operation.operands[1], *right);
  return is_share ? *left / *right : 0;
}

}  // namespace ferry::placement
