// The values of a run, as polynomials over symbols. An address is one symbol, its *base*, plus bytes.
//
// A symbol may stand for an expression, so that a size can be written again as the user wrote it.
// After `cells = nx * ny; u = malloc(cells * 8);` the size is `8 * cells`. Where `cells` is not in
// scope, its definition is spelled in its place. Proofs see through all definitions.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "checker/analysis/algebra/polynomial.h"
#include "checker/placement/pointers/points_to.h"

namespace ferry::placement {

using analysis::Polynomial;
using analysis::SymbolId;
using Time = std::uint32_t;

struct Activation;

struct Symbol {
  enum class Kind : std::uint8_t {
    kUnknown,    // also a loop's counter
    kVariable,   // an address
    kBlock,      // an address that an allocation gave
    kLoaded,     // whatever `operands[0]` held
    kConstant,   // a macro, an enumerator or a parameter, called `text`
    kStored,     // a number that a variable was given
    kBracket,    // a sum that is a factor
    kSubscript,  // into an array of `limit` elements
    kOperation,  // `op` of the operands
  };

  Kind kind = Kind::kUnknown;
  Time since = 0;  // it may differ from round to round of the loops that began before this
  std::optional<Polynomial> definition;
  std::vector<Polynomial> operands;
  ir::Op op = ir::Op::kNothing;
  std::string text;
  std::int64_t limit = 0;
  std::vector<Polynomial> holders;         // the addresses at which it has been seen
  const Activation* activation = nullptr;  // that owns the variable, or wrote the number
  std::int64_t number = 0;                 // of the variable, or the Id of the global

  bool is_address = false;
  Targets targets;
  std::optional<Polynomial> bytes;  // of the variable or block

  bool is_storage() const { return kind == Kind::kVariable || kind == Kind::kBlock; }
};

class Symbols {
 public:
  const Symbol& operator[](SymbolId id) const { return symbols_[id]; }
  Symbol& operator[](SymbolId id) { return symbols_[id]; }
  Time tick() { return ++now_; }

  Polynomial add(Symbol symbol);
  Polynomial unknown() { return add({.since = tick()}); }
  Polynomial pointer(Targets targets) {
    return add({.since = tick(), .is_address = true, .targets = std::move(targets)});
  }
  Polynomial constant(const std::string& name, std::int64_t value);
  Polynomial subscript(const Polynomial& index, std::int64_t limit);
  Polynomial operation(ir::Op op, const Polynomial& left, const Polynomial& right);
  Polynomial multiply(const Polynomial& left, const Polynomial& right);

  // The number as a variable holds it. `writer` is the code that it comes from.
  Polynomial stored(const Polynomial& number, const Activation* writer);
  std::optional<SymbolId> find_stored(const Polynomial& number) const;

  // Put definitions in the place of symbols: of all, of those that no name stands for, and of those
  // that may differ in a loop.
  Polynomial value_of(const Polynomial& number) const;
  Polynomial without_brackets(const Polynomial& number) const;
  Polynomial opened_since(const Polynomial& number, Time start) const;

  Time since(const Polynomial& number) const;
  std::optional<SymbolId> base_of(const Polynomial& address) const;
  Offsets offsets_of(const Polynomial& number) const;
  Targets targets_of(const Polynomial& address) const;

  std::optional<std::int64_t> difference(const Polynomial& left, const Polynomial& right) const;
  bool are_equal(const Polynomial& left, const Polynomial& right) const {
    return difference(left, right) == 0;
  }
  // Whether nothing is known of it but that it is one symbol.
  bool is_opaque(const Polynomial& number) const {
    return number.as_symbol() && !symbols_[*number.as_symbol()].definition;
  }
  bool is_at_most(const Polynomial& left, const Polynomial& right) const;
  double estimate(const Polynomial& number) const;

 private:
  Polynomial defined(Symbol::Kind kind, const Polynomial& definition, std::int64_t limit = 0);
  Polynomial opened(Polynomial number, llvm::function_ref<bool(const Symbol&)> is_opened) const;

  std::deque<Symbol> symbols_;
  Time now_ = 0;
  std::map<std::tuple<Symbol::Kind, Polynomial, std::int64_t>, Polynomial> by_definition_;
  std::map<std::tuple<ir::Op, Polynomial, Polynomial>, Polynomial> operations_;
  std::map<std::pair<std::string, std::int64_t>, Polynomial> constants_;
  mutable std::map<SymbolId, Polynomial> values_;
};

}  // namespace ferry::placement
