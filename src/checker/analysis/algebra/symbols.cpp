#include "checker/analysis/algebra/symbols.h"

#include <algorithm>
#include <utility>

namespace ferry::analysis {

using Kind = Symbol::Kind;

SymbolId Symbols::add(Symbol symbol) {
  symbols_.push_back(std::move(symbol));
  return symbols_.size() - 1;
}

Polynomial Symbols::named(std::int64_t value, std::int64_t owner, const std::string& name) {
  auto [entry, is_new] = named_.try_emplace({owner, value});
  if (is_new) {
    entry->second = add({.kind = Kind::kNamed, .left = value, .is_free = true, .name = name});
  }
  return Polynomial::symbol(entry->second);
}

Polynomial Symbols::parameter(std::int64_t value, std::int64_t owner, const std::string& name) {
  auto [entry, is_new] = named_.try_emplace({owner, value});
  if (is_new) {
    entry->second = add({.kind = Kind::kInput,
                         .left = value,
                         .lowest = value < 0 ? std::nullopt : std::optional<Polynomial>(0),
                         .is_free = true,
                         .name = name});
  }
  return Polynomial::symbol(entry->second);
}

SymbolId Symbols::derived(Kind kind, const Polynomial& left, const Polynomial& right) {
  auto [entry, is_new] = derived_.try_emplace({kind, fold(left), fold(right)});
  if (!is_new) return entry->second;
  if (kind == Kind::kElement) read_seeds_.insert(left);
  const auto is_probe = [this](SymbolId id) { return symbols_[id].is_probe; };
  Symbol symbol{.kind = kind,
                .left = left,
                .right = right,
                .loop = std::max(loop_of(left), loop_of(right)),
                .is_free = is_free(left) && is_free(right),
                .is_probe = left.any_symbol(is_probe)};
  if (kind == Kind::kIsZero || kind == Kind::kIsNatural) {
    symbol.lowest = 0;
    symbol.highest = 1;
  } else if (kind == Kind::kSubscript || kind == Kind::kRemainder) {
    symbol.lowest = 0;
    symbol.highest = right - 1;
  }
  return entry->second = add(std::move(symbol));
}

Polynomial Symbols::fold(const Polynomial& polynomial) const {
  const auto is_named = [this](SymbolId id) { return symbols_[id].kind == Kind::kNamed; };
  if (!polynomial.any_symbol(is_named)) return polynomial;
  const auto [entry, is_new] = folded_.try_emplace(polynomial.terms().data());
  if (is_new) entry->second = fold(polynomial.terms());
  return entry->second + polynomial.constant_term();
}

Polynomial Symbols::fold(llvm::ArrayRef<Polynomial::Term> terms) const {
  Polynomial folded;
  for (const Polynomial::Term& term : terms) {
    Polynomial::Factors others;
    Polynomial coefficient = term.coefficient;
    for (const SymbolId id : term.factors) {
      if (symbols_[id].kind == Kind::kNamed) {
        coefficient = coefficient * symbols_[id].left;
      } else {
        others.push_back(id);
      }
    }
    folded = folded + Polynomial::term(others, coefficient.constant_term());
  }
  return folded;
}

std::optional<std::int64_t> Symbols::value_of(const Polynomial& polynomial) const {
  if (polynomial.is_constant()) return polynomial.constant_term();
  const Polynomial folded = fold(polynomial);
  return folded.is_constant() ? std::optional(folded.constant_term()) : std::nullopt;
}

LoopId Symbols::loop_of(const Polynomial& polynomial) const {
  LoopId innermost = 0;
  for (const Polynomial::Term& term : polynomial.terms()) {
    for (const SymbolId id : term.factors) innermost = std::max(innermost, symbols_[id].loop);
  }
  return innermost;
}

bool Symbols::is_free(const Polynomial& polynomial) const {
  return !polynomial.any_symbol([this](SymbolId id) { return !symbols_[id].is_free; });
}

void Symbols::use_as_size(const Polynomial& extent) {
  // In `last - first` neither symbol is a size, and in `n + offset` nothing says which is.
  const Polynomial folded = fold(extent);
  if (folded.terms().empty()) return;
  const Polynomial::Term& lead = folded.terms().front();
  if (lead.coefficient < 0 || (lead.factors.size() == 1 && folded.terms().size() > 1)) return;
  for (const SymbolId id : lead.factors) {
    Symbol& symbol = symbols_[id];
    if (symbol.lowest && symbol.kind != Kind::kQuotient) continue;
    // In `100 - max(0, k)` the symbol is `min(0, -k)`, which is never positive and so no size.
    const auto is_at_most_zero = [&](const Polynomial& operand) {
      return value_of(operand).value_or(1) <= 0;
    };
    if (symbol.kind == Kind::kMinimum &&
        (is_at_most_zero(symbol.left) || is_at_most_zero(symbol.right)))
      continue;
    if (!std::exchange(symbol.is_size, true)) ++era_;
    if (symbol.kind == Kind::kQuotient) use_as_size(symbol.left);
  }
}

void Symbols::set_bounds(SymbolId id, const Polynomial& lowest,
                         const std::optional<Polynomial>& highest) {
  Symbol& symbol = symbols_[id];
  if (symbol.lowest == lowest && (!highest || symbol.highest == highest)) return;
  symbol.lowest = lowest;
  if (highest) symbol.highest = highest;
  ++era_;
}

}  // namespace ferry::analysis
