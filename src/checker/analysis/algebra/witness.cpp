#include "checker/analysis/algebra/witness.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using Kind = Symbol::Kind;
using Number = std::optional<std::int64_t>;

bool is_computed(const Symbol& symbol) {
  return llvm::is_contained({Kind::kNamed, Kind::kQuotient, Kind::kRemainder, Kind::kMinimum,
                             Kind::kIsZero, Kind::kIsNatural},
                            symbol.kind);
}

// Whether it holds of any of the symbols from which the number is computed.
bool any_leaf(const Polynomial& number, const Symbols& symbols,
              llvm::function_ref<bool(SymbolId)> matches) {
  return number.any_symbol([&](SymbolId id) {
    const Symbol& symbol = symbols[id];
    if (!is_computed(symbol)) return matches(id);
    return any_leaf(symbol.left, symbols, matches) || any_leaf(symbol.right, symbols, matches);
  });
}

Number compute(Kind kind, std::int64_t left, std::int64_t right) {
  switch (kind) {
    case Kind::kQuotient:
      return right > 0 ? Number(left / right) : std::nullopt;
    case Kind::kRemainder:
      return right > 0 ? Number(left % right) : std::nullopt;
    case Kind::kMinimum:
      return std::min(left, right);
    case Kind::kIsZero:
      return left == 0;
    case Kind::kIsNatural:
      return left >= 0;
    default:
      return left;
  }
}

class Search {
 public:
  Search(const Symbols& symbols, llvm::function_ref<bool(LoopId)> is_running)
      : symbols_(symbols), is_running_(is_running) {}

  // Returns false if the fact cannot be tested.
  bool require(const Fact& fact) {
    facts_.push_back(fact);
    note_constants(fact.subject);
    return !any_leaf(fact.subject, symbols_, [this](SymbolId id) { return !add_leaf(id); });
  }

  bool bears_on_search(const Fact& fact) const {
    return any_leaf(fact.subject, symbols_,
                    [this](SymbolId id) { return values_.contains(key_of(id)); });
  }

  bool run() { return assign(values_.begin()); }

 private:
  using Key = std::pair<std::int64_t, SymbolId>;

  // Two readings of one option are one unknown.
  Key key_of(SymbolId id) const {
    return symbols_[id].option ? Key(symbols_[id].option, 0) : Key(0, id);
  }

  bool has_ended(const Symbol& symbol) const {
    return symbol.kind == Kind::kCounter && !is_running_(symbol.loop);
  }

  bool add_leaf(SymbolId id) {
    const Symbol& symbol = symbols_[id];
    if (!seen_.insert(id).second) return true;
    if (!has_ended(symbol)) values_.try_emplace(key_of(id));
    const Polynomial self = Polynomial::symbol(id);
    if (symbol.option)
      return require(
          {self - (symbol.is_size ? 2 : symbol.lowest.value_or(0)), Fact::Relation::kNatural});
    // Two counters of one loop are a fixed number of passes apart, and that number is not known.
    if (symbol.kind != Kind::kCounter || !loops_.insert(symbol.loop).second) return false;
    if (!require({self - *symbol.lowest, Fact::Relation::kNatural})) return false;
    if (!is_testable(*symbol.highest, symbols_)) return !has_ended(symbol);
    return require({*symbol.highest - self, Fact::Relation::kNatural});
  }

  // The numbers worth trying lie beside those that the facts mention.
  void note_constants(const Polynomial& number) {
    const std::int64_t size = std::abs(symbols_.fold(number).constant_term());
    if (size > 0 && size < limits::kLargestWitness) candidates_.insert({size - 1, size, size + 1});
    for (const SymbolId id : number.symbols()) {
      if (!is_computed(symbols_[id])) continue;
      note_constants(symbols_[id].left);
      note_constants(symbols_[id].right);
    }
  }

  Number value_of(SymbolId id) const {
    const Symbol& symbol = symbols_[id];
    if (has_ended(symbol)) return value_of(*symbol.highest);
    if (!is_computed(symbol)) return values_.at(key_of(id));
    const Number left = value_of(symbol.left);
    const Number right = value_of(symbol.right);
    return left && right ? compute(symbol.kind, *left, *right) : std::nullopt;
  }

  Number value_of(const Polynomial& number) const {
    std::int64_t sum = number.constant_term();
    for (const Polynomial::Term& term : number.terms()) {
      std::int64_t product = term.coefficient;
      for (const SymbolId id : term.factors) {
        const Number factor = value_of(id);
        if (!factor || __builtin_mul_overflow(product, *factor, &product)) return std::nullopt;
      }
      if (__builtin_add_overflow(sum, product, &sum)) return std::nullopt;
    }
    return sum;
  }

  std::optional<bool> holds(const Fact& fact) const {
    const Number value = value_of(fact.subject);
    if (!value) return std::nullopt;
    if (fact.relation == Fact::Relation::kNatural) return *value >= 0;
    return (*value == 0) == (fact.relation == Fact::Relation::kZero);
  }

  bool assign(std::map<Key, Number>::iterator next) {
    if (next == values_.end())
      return llvm::all_of(facts_, [&](const Fact& fact) { return holds(fact) == true; });
    for (const std::int64_t candidate : candidates_) {
      if (--fuel_ < 0) break;
      next->second = candidate;
      const bool fails =
          llvm::any_of(facts_, [&](const Fact& fact) { return holds(fact) == false; });
      if (!fails && assign(std::next(next))) return true;
    }
    next->second.reset();
    return false;
  }

  const Symbols& symbols_;
  llvm::function_ref<bool(LoopId)> is_running_;
  std::vector<Fact> facts_;
  std::set<SymbolId> seen_;
  std::set<LoopId> loops_;
  std::map<Key, Number> values_;
  std::set<std::int64_t> candidates_{0, 1, 2, 3, 4};
  int fuel_ = limits::kStepsPerWitness;
};

}  // namespace

bool is_testable(const Polynomial& number, const Symbols& symbols) {
  return !any_leaf(number, symbols, [&](SymbolId id) {
    return !symbols[id].option && symbols[id].kind != Kind::kCounter;
  });
}

bool mentions_option(const Polynomial& number, const Symbols& symbols) {
  return any_leaf(number, symbols,
                  [&](SymbolId id) { return symbols[id].option || symbols[id].hides_options; });
}

bool mentions_option(const Polynomial& number, std::int64_t option, const Symbols& symbols) {
  return any_leaf(number, symbols, [&](SymbolId id) { return symbols[id].option == option; });
}

bool have_witness(std::span<const Fact> wanted, std::span<const Fact> known, const Symbols& symbols,
                  llvm::function_ref<bool(LoopId)> is_running) {
  Search search(symbols, is_running);
  if (!llvm::all_of(wanted, [&](const Fact& fact) { return search.require(fact); })) return false;
  for (const Fact& fact : known) {
    if (any_leaf(fact.subject, symbols, [&](SymbolId id) { return symbols[id].hides_options; }))
      return false;
    const bool counts = is_testable(fact.subject, symbols) && search.bears_on_search(fact);
    if (counts && !search.require(fact)) return false;
  }
  return search.run();
}

}  // namespace ferry::analysis
