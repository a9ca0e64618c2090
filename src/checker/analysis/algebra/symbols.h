// The integers that the analysis knows only by name, and what it knows about each.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "checker/analysis/algebra/polynomial.h"

namespace ferry::analysis {

// Numbers each run of a loop. An inner loop has a higher number than those around it; 0 is none.
using LoopId = std::uint32_t;

struct Symbol {
  enum class Kind : std::uint8_t {
    kInput,      // comes from outside, and may be anything
    kLost,       // the program decides it, but the analysis lost track; at a join, left or right
    kNamed,      // a known number, kept apart so that a fix can say `n` and not 640
    kCounter,    // counts the passes of a loop from 0
    kQuotient,   // left / right
    kRemainder,  // left % right
    kMinimum,    // of left and right
    kElement,    // what unknown contents `left` hold at offset `right`
    kSubscript,  // left, known only to lie within an array of `right` elements
    kIsZero,     // 1 if left == 0, else 0
    kIsNatural,  // 1 if left >= 0, else 0
  };

  Kind kind = Kind::kLost;
  Polynomial left;
  Polynomial right;
  std::optional<Polynomial> lowest;
  std::optional<Polynomial> highest;
  LoopId loop = 0;                // the innermost loop in which it changes
  bool takes_all_values = false;  // from lowest to highest, as that loop runs
  bool is_free = false;           // depends on inputs alone
  bool is_size = false;        // the program uses it as an extent, so it is taken to be 2 or more
  bool is_probe = false;       // tells the program whether host and device share memory
  bool is_null_test = false;   // 1 if a pointer that only some paths have set is not null
  bool hides_options = false;  // a condition on options, whose form was lost
  std::int64_t option = 0;     // if not 0, the user sets it at will; see witness.h
  std::string name;            // of a constant such as a macro, whose value is `left`
};

class Symbols {
 public:
  const Symbol& operator[](SymbolId id) const { return symbols_[id]; }
  Symbol& operator[](SymbolId id) { return symbols_[id]; }

  SymbolId add(Symbol symbol);
  SymbolId input(LoopId loop) {
    return add({.kind = Symbol::Kind::kInput, .loop = loop, .is_free = true});
  }
  SymbolId lost(LoopId loop) { return add({.kind = Symbol::Kind::kLost, .loop = loop}); }

  // The same owner and value give the same symbol.
  Polynomial named(std::int64_t value, std::int64_t owner, const std::string& name = {});

  // Likewise, but it is an input, which in this build happens to have that value.
  Polynomial parameter(std::int64_t value, std::int64_t owner, const std::string& name);

  // The same operands give the same symbol.
  SymbolId derived(Symbol::Kind kind, const Polynomial& left, const Polynomial& right = 0);

  // Whether any element of the unknown contents `seed` has been read.
  bool has_elements(const Polynomial& seed) const { return read_seeds_.contains(seed); }

  SymbolId count() const { return symbols_.size(); }

  // Replaces named numbers by their values.
  Polynomial fold(const Polynomial& polynomial) const;
  std::optional<std::int64_t> value_of(const Polynomial& polynomial) const;

  LoopId loop_of(const Polynomial& polynomial) const;
  bool is_free(const Polynomial& polynomial) const;
  void use_as_size(const Polynomial& extent);
  void set_bounds(SymbolId id, const Polynomial& lowest, const std::optional<Polynomial>& highest);

  // The prover's memory of what the bounds show. An entry holds only in its own `era`.
  struct Proof {
    Polynomial subject;
    std::uint32_t era = 0;
    bool trusts_sizes = false;
    bool holds = false;
  };
  mutable std::vector<Proof> proofs{4096};
  std::uint32_t era() const { return era_; }

 private:
  Polynomial fold(llvm::ArrayRef<Polynomial::Term> terms) const;

  mutable llvm::DenseMap<const Polynomial::Term*, Polynomial> folded_;
  std::uint32_t era_ = 1;  // ends when a bound changes
  std::deque<Symbol> symbols_;
  std::map<std::pair<std::int64_t, std::int64_t>, SymbolId> named_;
  std::map<std::tuple<Symbol::Kind, Polynomial, Polynomial>, SymbolId> derived_;
  std::set<Polynomial> read_seeds_;
};

}  // namespace ferry::analysis
