// A set of bytes within one object: a run of `size` bytes, repeated along any number of strides.
// That describes a section, a column, the interior of a grid, or one member of every element.
#pragma once

#include <optional>
#include <vector>

#include "checker/analysis/algebra/prover.h"

namespace ferry::analysis {

struct Region {
  struct Repeat {
    Polynomial stride;
    Polynomial count;
    bool operator==(const Repeat&) const = default;
  };
  enum class Precision : std::uint8_t {
    kExact,     // every byte
    kEnds,      // the first and the last byte, and some between
    kSome,      // some of the bytes
    kAnywhere,  // some of the bytes, and the repeats go on without end in both directions
  };

  Polynomial start;
  Polynomial size;
  std::vector<Repeat> repeats;  // the innermost first
  Precision precision = Precision::kExact;

  static Region anywhere() { return {0, 1, {{1, 1}}, Precision::kAnywhere}; }

  bool is_exact() const { return precision == Precision::kExact; }
  bool has_exact_ends() const { return precision <= Precision::kEnds; }
  bool is_bounded() const { return precision != Precision::kAnywhere; }
  Polynomial end() const;
  Region hull() const;
  Region at_best(Precision limit) const;
  bool any_symbol(llvm::function_ref<bool(SymbolId)> matches) const;
  bool operator==(const Region&) const = default;
};

// Whether the byte at `offset` is among the region's possible bytes, if that can be decided.
std::optional<bool> locate(const Polynomial& offset, const Region& region, const Prover& prover);

// These ignore whether the regions are exact.
bool are_disjoint(const Region& left, const Region& right, const Prover& prover);
bool covers(const Region& outer, const Region& inner, const Prover& prover);

// Whether some byte is surely in both regions and in none of the exceptions.
bool share_a_byte(const Region& left, const Region& right, const std::vector<Region>& exceptions,
                  const Prover& prover);

// Whether `end` lies past the end of an array. A count may happen to be 1, so here it is taken to be
// more only if the array's own size depends on a count, and the count is one that was not lost.
bool surely_exceeds(const Polynomial& end, const Polynomial& end_of_array, const Prover& prover);

// The smallest run of bytes that holds both, if their ends can be compared.
std::optional<Region> hull_of(const Region& left, const Region& right, const Prover& prover);

// The union of `region` over all values of the symbols for which `varies` holds. The facts narrow
// a counter's range where they can, as `if (i > 0)` does, and otherwise cost precision.
Region sweep(Region region, llvm::function_ref<bool(SymbolId)> varies, std::span<const Fact> facts,
             const Symbols& symbols);

}  // namespace ferry::analysis
