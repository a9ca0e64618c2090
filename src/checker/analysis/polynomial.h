// Integer polynomials over symbols, such as rows * columns - 1. All offsets and sizes are these.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace ferry::analysis {

using SymbolId = std::uint32_t;

class Polynomial {
 public:
  using Factors = llvm::SmallVector<SymbolId, 2>;  // in order, with repeats for powers
  struct Term {
    Factors factors;
    std::int64_t coefficient = 0;
    bool operator==(const Term&) const = default;
  };
  struct Division;

  Polynomial(std::int64_t constant = 0) : constant_(constant) {}
  static Polynomial symbol(SymbolId id) { return term({id}, 1); }
  static Polynomial term(Factors factors, std::int64_t coefficient);

  const std::vector<Term>& terms() const { return terms_; }
  std::int64_t constant_term() const { return constant_; }
  bool is_constant() const { return terms_.empty(); }
  std::optional<SymbolId> as_symbol() const;
  bool mentions(SymbolId id) const;
  bool any_symbol(llvm::function_ref<bool(SymbolId)> matches) const;
  llvm::SmallVector<SymbolId, 4> symbols() const;  // the newest first

  // Whether it has grown too large to be worth following, or to multiply without overflow.
  bool is_unwieldy() const;

  // The greatest common divisor of the terms' coefficients, leaving out the constant.
  std::int64_t term_divisor() const;

  Polynomial substitute(SymbolId id, const Polynomial& replacement) const;
  Division divide(const Polynomial& divisor) const;

  friend Polynomial operator+(Polynomial left, const Polynomial& right);
  friend Polynomial operator-(const Polynomial& left, const Polynomial& right);
  friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
  Polynomial operator-() const { return *this * -1; }
  bool operator==(const Polynomial&) const = default;
  bool operator<(const Polynomial& other) const;  // an arbitrary order, for use as a key

 private:
  void add_term(const Factors& factors, std::int64_t coefficient);

  std::vector<Term> terms_;  // the highest degree first
  std::int64_t constant_;
};

// dividend == quotient * divisor + remainder
struct Polynomial::Division {
  Polynomial quotient;
  Polynomial remainder;
};

}  // namespace ferry::analysis
