// Shows that a number is positive, from the tests that the program has passed.
//
// After `if (n < 3) return;` the number `n - 2` is a *premise*: it is known to be positive. So `n` is
// 3 plus something that is not negative. With that in the place of `n`, a product such as
// `(n - 1) * n` has no negative term left, and its constant term, 6, is the least that it can be.
#pragma once

#include "checker/placement/flow/memory.h"

namespace ferry::placement {

// The most that is known of a number.
enum class Sign : std::uint8_t { kUnknown, kNatural, kPositive };

class Signs {
 public:
  explicit Signs(const Symbols& symbols, State state = nullptr);

  void assume_positive(const Polynomial& number);

  Sign sign_of(const Polynomial& number) const;
  bool is_positive(const Polynomial& number) const { return sign_of(number) == Sign::kPositive; }
  bool is_natural(const Polynomial& number) const { return sign_of(number) != Sign::kUnknown; }

 private:
  using Bound = std::optional<std::int64_t>;  // from below

  Bound least(const Polynomial& number) const;
  Bound least_by_premises(const Polynomial& value) const;
  Bound least_by_symbols(Polynomial value) const;
  Bound least_result(const Symbol& operation) const;

  const Symbols& symbols_;
  std::vector<Polynomial> premises_;
};

}  // namespace ferry::placement
