// Decides inequalities between polynomials. "False" always means "not shown".
#pragma once

#include <optional>
#include <span>

#include "checker/analysis/algebra/symbols.h"

namespace ferry::analysis {

// Something that holds on the current path.
struct Fact {
  enum class Relation : std::uint8_t { kNatural, kZero, kNonZero };

  Polynomial subject;
  Relation relation = Relation::kNonZero;
  bool is_choice = true;  // the other outcome is possible too, and does not end the program

  Fact negated() const;
  bool operator==(const Fact& other) const {
    return relation == other.relation && subject == other.subject;
  }
};

class Prover {
 public:
  explicit Prover(const Symbols& symbols, std::span<const Fact> facts = {})
      : symbols_(symbols), facts_(facts) {}

  const Symbols& symbols() const { return symbols_; }

  // These take sizes to be 2 or more: a mistake that vanishes for an empty array is still one.
  bool at_most(const Polynomial& left, const Polynomial& right) const;
  bool less(const Polynomial& left, const Polynomial& right) const {
    return at_most(left + 1, right);
  }
  bool equal(const Polynomial& left, const Polynomial& right) const;

  // Assumes nothing about sizes.
  std::optional<bool> decide(const Fact& fact) const;

  // The fact that `value` is not zero, with comparisons unpacked.
  Fact truth_of(const Polynomial& value) const;

 private:
  bool is_natural(const Polynomial& subject, bool trust_sizes) const;
  bool follows_from_bounds(const Polynomial& subject, bool trust_sizes, int& fuel) const;

  const Symbols& symbols_;
  std::span<const Fact> facts_;
};

}  // namespace ferry::analysis
