#include "checker/analysis/polynomial.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <numeric>

namespace ferry::analysis {
namespace {

constexpr std::size_t kUsualTerms = 4;
constexpr std::size_t kMostTerms = 48;
constexpr std::size_t kHighestDegree = 6;
constexpr std::int64_t kLargestNumber = std::int64_t{1} << 48;

// These saturate, so that an overflow gives an unwieldy number and never a small wrong one.
constexpr std::int64_t kSaturated = std::int64_t{1} << 61;

std::int64_t sum(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (llvm::AddOverflow(left, right, result)) return left < 0 ? -kSaturated : kSaturated;
  return std::clamp(result, -kSaturated, kSaturated);
}

std::int64_t product(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (llvm::MulOverflow(left, right, result)) {
    return (left < 0) != (right < 0) ? -kSaturated : kSaturated;
  }
  return std::clamp(result, -kSaturated, kSaturated);
}

bool is_large(std::int64_t number) {
  return number > kLargestNumber || number < -kLargestNumber;
}

bool precedes(const Polynomial::Factors& left, const Polynomial::Factors& right) {
  return left.size() != right.size() ? left.size() > right.size() : left < right;
}

}  // namespace

Polynomial Polynomial::term(Factors factors, std::int64_t coefficient) {
  std::ranges::sort(factors);
  Polynomial result;
  result.add_term(factors, coefficient);
  return result;
}

void Polynomial::add_term(const Factors& factors, std::int64_t coefficient) {
  if (factors.empty()) {
    constant_ = sum(constant_, coefficient);
    return;
  }
  if (coefficient == 0) return;
  if (terms_.capacity() == 0) terms_.reserve(kUsualTerms);
  const auto place = std::ranges::lower_bound(terms_, factors, precedes, &Term::factors);
  if (place == terms_.end() || place->factors != factors) {
    terms_.insert(place, {factors, coefficient});
    return;
  }
  place->coefficient = sum(place->coefficient, coefficient);
  if (place->coefficient == 0) terms_.erase(place);
}

std::optional<SymbolId> Polynomial::as_symbol() const {
  if (constant_ != 0 || terms_.size() != 1) return std::nullopt;
  const Term& only = terms_.front();
  if (only.coefficient != 1 || only.factors.size() != 1) return std::nullopt;
  return only.factors.front();
}

bool Polynomial::mentions(SymbolId id) const {
  return any_symbol([id](SymbolId other) { return other == id; });
}

bool Polynomial::any_symbol(llvm::function_ref<bool(SymbolId)> matches) const {
  return llvm::any_of(terms_,
                      [&](const Term& term) { return llvm::any_of(term.factors, matches); });
}

llvm::SmallVector<SymbolId, 4> Polynomial::symbols() const {
  llvm::SmallVector<SymbolId, 4> all;
  for (const Term& term : terms_) all.append(term.factors);
  std::ranges::sort(all, std::greater());
  all.erase(llvm::unique(all), all.end());
  return all;
}

bool Polynomial::is_unwieldy() const {
  return terms_.size() > kMostTerms || is_large(constant_) ||
         llvm::any_of(terms_, [](const Term& term) {
           return term.factors.size() > kHighestDegree || is_large(term.coefficient);
         });
}

std::int64_t Polynomial::term_divisor() const {
  std::int64_t divisor = 0;
  for (const Term& term : terms_) divisor = std::gcd(divisor, term.coefficient);
  return divisor;
}

Polynomial Polynomial::substitute(SymbolId id, const Polynomial& replacement) const {
  Polynomial result = constant_;
  for (const Term& term : terms_) {
    Factors others = term.factors;
    llvm::erase(others, id);
    if (others.size() == term.factors.size()) {
      result.add_term(others, term.coefficient);
      continue;
    }
    Polynomial replaced = Polynomial::term(others, term.coefficient);
    for (std::size_t power = others.size(); power < term.factors.size(); ++power) {
      replaced = replaced * replacement;
    }
    result = std::move(result) + replaced;
  }
  return result;
}

Polynomial::Division Polynomial::divide(const Polynomial& divisor) const {
  if (divisor == 0) return {0, *this};
  const Term lead = divisor.is_constant() ? Term{{}, divisor.constant_} : divisor.terms_.front();
  const auto is_multiple = [&](const Term& term) {
    return term.coefficient % lead.coefficient == 0 &&
           std::ranges::includes(term.factors, lead.factors);
  };
  const auto quotient_of = [&](const Term& multiple) {
    Term part{{}, multiple.coefficient / lead.coefficient};
    std::ranges::set_difference(multiple.factors, lead.factors, std::back_inserter(part.factors));
    return part;
  };
  Division result{0, constant_};
  if (divisor.is_constant() || (divisor.terms_.size() == 1 && divisor.constant_ == 0)) {
    for (const Term& next : terms_) {
      const Term part = is_multiple(next) ? quotient_of(next) : next;
      (is_multiple(next) ? result.quotient : result.remainder)
          .add_term(part.factors, part.coefficient);
    }
  } else {
    result.remainder = *this;
    for (std::size_t steps = 0; steps < kMostTerms; ++steps) {
      const auto found = std::ranges::find_if(result.remainder.terms_, is_multiple);
      if (found == result.remainder.terms_.end()) break;
      const Term part = quotient_of(*found);
      result.quotient.add_term(part.factors, part.coefficient);
      result.remainder = result.remainder - term(part.factors, part.coefficient) * divisor;
    }
  }
  if (divisor.is_constant()) {
    const std::int64_t whole = llvm::divideFloorSigned(constant_, divisor.constant_);
    result.quotient = result.quotient + whole;
    result.remainder = result.remainder - divisor * whole;
  }
  return result;
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
  left.constant_ = sum(left.constant_, right.constant_);
  for (const auto& term : right.terms_) left.add_term(term.factors, term.coefficient);
  return left;
}

Polynomial operator-(const Polynomial& left, const Polynomial& right) {
  Polynomial result = left;
  result.constant_ = sum(left.constant_, product(right.constant_, -1));
  for (const auto& term : right.terms_) result.add_term(term.factors, -term.coefficient);
  return result;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
  if (left.is_constant() && !right.is_constant()) return right * left;
  if (right.is_constant() && right.constant_ != 0) {
    Polynomial scaled = left;
    scaled.constant_ = product(left.constant_, right.constant_);
    for (auto& term : scaled.terms_) term.coefficient = product(term.coefficient, right.constant_);
    return scaled;
  }
  Polynomial result = product(left.constant_, right.constant_);
  for (const auto& term : right.terms_) {
    result.add_term(term.factors, product(term.coefficient, left.constant_));
  }
  for (const auto& term : left.terms_) {
    result.add_term(term.factors, product(term.coefficient, right.constant_));
    for (const auto& other : right.terms_) {
      Polynomial::Factors factors;
      std::ranges::merge(term.factors, other.factors, std::back_inserter(factors));
      result.add_term(factors, product(term.coefficient, other.coefficient));
    }
  }
  return result;
}

bool Polynomial::operator<(const Polynomial& other) const {
  if (constant_ != other.constant_) return constant_ < other.constant_;
  return std::ranges::lexicographical_compare(terms_, other.terms_,
                                              [](const Term& left, const Term& right) {
                                                if (left.coefficient != right.coefficient)
                                                  return left.coefficient < right.coefficient;
                                                return left.factors < right.factors;
                                              });
}

}  // namespace ferry::analysis
