// A polynomial is shown to be at least zero by replacing its symbols, newest first, with the bound
// that makes it smallest. A symbol's bounds mention only older symbols, so this ends.
#include "checker/analysis/algebra/prover.h"

#include <llvm/ADT/Hashing.h>

#include <algorithm>
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using Relation = Fact::Relation;

constexpr std::int64_t kSmallestSize = 2;

}  // namespace

Fact Fact::negated() const {
  if (relation == Relation::kNatural) return {-subject - 1, relation};
  return {subject, relation == Relation::kZero ? Relation::kNonZero : Relation::kZero};
}

bool Prover::follows_from_bounds(const Polynomial& subject, bool trust_sizes, int& fuel) const {
  if (subject.is_constant()) return subject.constant_term() >= 0;
  if (--fuel < 0) return false;
  SymbolId newest = 0;

  bool has_only_sizes = trust_sizes;
  bool has_falling_term = false;
  for (const Polynomial::Term& term : subject.terms()) {
    newest = std::max(newest, term.factors.back());
    has_falling_term |= term.coefficient < 0;
    for (const SymbolId id : term.factors)
      has_only_sizes &= symbols_[id].is_size && symbols_[id].kind != Symbol::Kind::kQuotient;
  }
  // Most questions are about sizes alone, and the signs of the terms settle them.
  if (has_only_sizes && subject.terms().front().coefficient < 0) return false;
  if (has_only_sizes && !has_falling_term && subject.constant_term() >= 0) return true;
  const Symbol& symbol = symbols_[newest];
  const bool is_size = trust_sizes && symbol.is_size;
  if (!is_size && !symbol.lowest && !symbol.highest && symbol.kind != Symbol::Kind::kMinimum)
    return false;
  const Polynomial::Division split = subject.divide(Polynomial::symbol(newest));
  const auto holds_at = [&](const Polynomial& bound) {
    const Polynomial replaced = split.quotient * symbols_.fold(bound) + split.remainder;
    return follows_from_bounds(replaced, trust_sizes, fuel);
  };

  if ((is_size || symbol.lowest) && follows_from_bounds(split.quotient, trust_sizes, fuel)) {
    return holds_at(is_size ? kSmallestSize : *symbol.lowest);
  }
  if (!follows_from_bounds(-split.quotient, trust_sizes, fuel)) return false;
  if (symbol.kind == Symbol::Kind::kMinimum) return holds_at(symbol.left) || holds_at(symbol.right);
  if (symbol.highest) return holds_at(*symbol.highest);
  const bool is_fraction_of_size = symbol.kind == Symbol::Kind::kQuotient && is_size &&
                                   symbols_.value_of(symbol.right).value_or(0) > 1;
  return is_fraction_of_size && holds_at(symbol.left - 1);
}

bool Prover::is_natural(const Polynomial& subject, bool trust_sizes) const {
  const Polynomial folded = symbols_.fold(subject);
  if (folded.is_constant()) return folded.constant_term() >= 0;
  const auto follows = [&](const Polynomial& rest) {
    const std::size_t hash = llvm::hash_combine(rest.terms().data(), rest.constant_term());
    Symbols::Proof& proof = symbols_.proofs[(hash + trust_sizes) % symbols_.proofs.size()];
    if (proof.era != symbols_.era() || proof.subject != rest || proof.trusts_sizes != trust_sizes) {
      int fuel = limits::kStepsPerProof;
      proof = {rest, symbols_.era(), trust_sizes, follows_from_bounds(rest, trust_sizes, fuel)};
    }
    return proof.holds;
  };
  if (follows(folded)) return true;
  for (const Fact& fact : facts_.last(std::min(facts_.size(), limits::kFactsPerProof))) {
    if (fact.relation == Relation::kNonZero) continue;
    if (!fact.subject.any_symbol([&](SymbolId id) { return folded.mentions(id); })) continue;
    // Sizes are in bytes and facts are about elements, so the fact may need scaling.
    const Polynomial scaled = fact.subject * folded.term_divisor();
    if (follows(folded - fact.subject) || follows(folded - scaled)) return true;
    if (fact.relation == Relation::kZero && follows(folded + scaled)) return true;
  }
  return false;
}

bool Prover::at_most(const Polynomial& left, const Polynomial& right) const {
  if (left.terms().data() == right.terms().data()) {
    return left.constant_term() <= right.constant_term();
  }
  return is_natural(right - left, true);
}

bool Prover::equal(const Polynomial& left, const Polynomial& right) const {
  return left == right || symbols_.value_of(left - right) == 0;
}

std::optional<bool> Prover::decide(const Fact& fact) const {
  const Polynomial& subject = fact.subject;
  if (!subject.is_constant()) {
    if (std::ranges::find(facts_, fact) != facts_.end()) return true;
    if (std::ranges::find(facts_, fact.negated()) != facts_.end()) return false;
  }
  const bool is_negative = is_natural(-subject - 1, false);
  if (fact.relation == Relation::kNatural) {
    if (is_negative) return false;
    return is_natural(subject, false) ? std::optional(true) : std::nullopt;
  }
  const bool wants_zero = fact.relation == Relation::kZero;
  if (is_negative || is_natural(subject - 1, false)) return !wants_zero;
  if (is_natural(subject, false) && is_natural(-subject, false)) return wants_zero;
  return std::nullopt;
}

Fact Prover::truth_of(const Polynomial& value) const {
  const Polynomial folded = symbols_.fold(value);
  for (const bool is_negated : {false, true}) {
    const auto id = (is_negated ? 1 - folded : folded).as_symbol();
    if (!id) continue;
    const Symbol& symbol = symbols_[*id];
    if (symbol.kind == Symbol::Kind::kIsNatural) {
      const Fact fact{symbols_.fold(symbol.left), Relation::kNatural};
      return is_negated ? fact.negated() : fact;
    }
    if (symbol.kind == Symbol::Kind::kIsZero) {
      const Fact fact = truth_of(symbol.left);
      return is_negated ? fact : fact.negated();
    }
  }
  const bool flip = !folded.is_constant() && folded.terms().front().coefficient < 0;
  return {flip ? -folded : folded, Relation::kNonZero};
}

}  // namespace ferry::analysis
