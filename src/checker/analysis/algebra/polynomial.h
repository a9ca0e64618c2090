// Integer polynomials over symbols, such as rows * columns - 1. All offsets and sizes are these.
//
// Each distinct list of terms is stored once, for the life of the process. So a polynomial costs
// nothing to copy or compare, and the address of its terms can be a key.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace ferry::analysis {

using SymbolId = std::uint32_t;

class Polynomial {
 public:
  using Factors = llvm::SmallVector<SymbolId, 8>;
  struct Term {
    llvm::ArrayRef<SymbolId> factors;  // in order, with repeats for powers; also stored once
    std::int64_t coefficient = 0;
  };
  struct Division;

  Polynomial(std::int64_t constant = 0) : constant_(constant) {}
  static Polynomial symbol(SymbolId id);
  static Polynomial term(Factors factors, std::int64_t coefficient);

  llvm::ArrayRef<Term> terms() const { return terms_; }
  std::int64_t constant_term() const { return constant_; }
  bool is_constant() const { return terms_.empty(); }
  std::optional<SymbolId> as_symbol() const;
  bool mentions(SymbolId id) const;
  bool any_symbol(auto&& matches) const {
    return std::ranges::any_of(
        terms_, [&](const Term& term) { return std::ranges::any_of(term.factors, matches); });
  }
  llvm::SmallVector<SymbolId, 4> symbols() const;  // the newest first

  // Whether it has grown too large to be worth following, or to multiply without overflow.
  bool is_unwieldy() const;

  // The greatest common divisor of the terms' coefficients, leaving out the constant.
  std::int64_t term_divisor() const;

  Polynomial substitute(SymbolId id, const Polynomial& replacement) const;
  Division divide(const Polynomial& divisor) const;

  friend Polynomial operator+(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator-(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  Polynomial operator-() const { return *this * -1; }
  bool operator==(const Polynomial& other) const {
    return terms_.data() == other.terms_.data() && constant_ == other.constant_;
  }
  bool operator<(const Polynomial& other) const;  // an arbitrary order, for use as a key

 private:
  class Sum;

  llvm::ArrayRef<Term> terms_;  // the highest degree first
  std::int64_t constant_;
};

// dividend == quotient * divisor + remainder
struct Polynomial::Division {
  Polynomial quotient;
  Polynomial remainder;
};

}  // namespace ferry::analysis
