// Turns the bytes that one pass of a loop touches into the bytes that the whole loop touches, by
// removing the loop's symbols one at a time from the innermost outwards.
#include <llvm/ADT/STLExtras.h>

#include <functional>
#include <numeric>

#include "checker/analysis/algebra/region.h"

namespace ferry::analysis {
namespace {

using Precision = Region::Precision;

class Sweeper {
 public:
  Sweeper(llvm::function_ref<bool(SymbolId)> varies, std::span<const Fact> facts,
          const Symbols& symbols)
      : varies_(varies), symbols_(symbols), prover_(symbols) {
    for (const Fact& fact : facts) {
      if (fact.subject.any_symbol(varies)) conditions_.push_back(fact);
    }
  }

  Region run(Region region) {
    bool is_constant = true;
    while (const std::optional<SymbolId> id = newest_varying(region)) {
      is_constant = false;
      const std::optional<Range> range = range_of(*id);
      std::optional<Region> swept = range ? remove(region, *id, *range) : std::nullopt;
      if (!swept) return anywhere_like(region);
      region = std::move(*swept);
    }
    // A condition cannot change which bytes a fixed address names.
    if (!is_constant && (is_inexact_ || llvm::any_of(conditions_, std::mem_fn(&Fact::is_choice)))) {
      return region.at_best(Precision::kSome);
    }
    return region;
  }

 private:
  struct Range {
    Polynomial lowest;
    Polynomial highest;
  };

  std::optional<SymbolId> newest_varying(const Region& region) const {
    std::optional<SymbolId> newest;
    region.any_symbol([&](SymbolId id) {
      if (varies_(id) && (!newest || id > *newest)) newest = id;
      return false;
    });
    return newest;
  }

  std::optional<Range> range_of(SymbolId id) {
    const Symbol& symbol = symbols_[id];
    if (!symbol.lowest || !symbol.highest) return std::nullopt;
    // Two symbols of one loop, such as i and i % 4, do not reach their ends independently.
    if (!symbol.takes_all_values || llvm::is_contained(loops_seen_, symbol.loop))
      is_inexact_ = true;
    loops_seen_.push_back(symbol.loop);
    Range range{*symbol.lowest, *symbol.highest};
    llvm::erase_if(conditions_, [&](const Fact& fact) { return narrow(range, id, fact); });
    return range;
  }

  // Returns whether the range now says all that the fact does.
  bool narrow(Range& range, SymbolId id, const Fact& fact) const {
    const auto [slope, rest] = fact.subject.divide(Polynomial::symbol(id));
    if ((slope != 1 && slope != -1) || rest.any_symbol(varies_)) return false;
    const Polynomial root = -rest * slope;
    if (fact.relation == Fact::Relation::kZero) {
      range = {root, root};
      return true;
    }
    if (fact.relation == Fact::Relation::kNonZero) {
      const bool is_lowest = prover_.equal(root, range.lowest);
      if (!is_lowest && !prover_.equal(root, range.highest)) return false;
      (is_lowest ? range.lowest : range.highest) = root + (is_lowest ? 1 : -1);
      return true;
    }
    Polynomial& bound = slope == 1 ? range.lowest : range.highest;
    const Polynomial gain = (root - bound) * slope;
    if (prover_.at_most(gain, 0)) return true;
    if (!prover_.at_most(0, gain)) return false;
    bound = root;
    return true;
  }

  // The value of `subject` at the end of the range where it is smallest, or largest.
  std::optional<Polynomial> extreme(const Polynomial& subject, SymbolId id, const Range& range,
                                    bool largest) const {
    const Polynomial slope = subject.divide(Polynomial::symbol(id)).quotient;
    const bool rises = prover_.at_most(0, slope);
    if (!rises && !prover_.at_most(slope, 0)) return std::nullopt;
    return subject.substitute(id, rises == largest ? range.highest : range.lowest);
  }

  std::optional<Region> remove(const Region& region, SymbolId id, const Range& range) const {
    const Polynomial slope = region.start.divide(Polynomial::symbol(id)).quotient;
    Region shape = region;
    shape.start = slope;
    if (shape.any_symbol([id](SymbolId other) { return other == id; })) {
      const auto start = extreme(region.start, id, range, false);
      const auto end = extreme(region.end(), id, range, true);
      if (!start || !end) return std::nullopt;
      return Region{*start, *end - *start, {}, std::max(region.precision, Precision::kEnds)};
    }
    // A stride of unknown sign, such as a leading dimension, is taken to be positive.
    const bool falls = prover_.less(slope, 0);
    shape.start = region.start.substitute(id, falls ? range.highest : range.lowest);
    add_repeat(shape, {falls ? -slope : slope, range.highest - range.lowest + 1});
    return shape;
  }

  void add_repeat(Region& region, const Region::Repeat& added) const {
    if (prover_.equal(added.count, 1) || prover_.equal(added.stride, 0)) return;
    auto& repeats = region.repeats;
    repeats.insert(
        llvm::find_if(repeats,
                      [&](const auto& other) { return prover_.less(added.stride, other.stride); }),
        added);
    while (!repeats.empty() && prover_.at_most(repeats.front().stride, region.size)) {
      region.size = region.size + repeats.front().stride * (repeats.front().count - 1);
      repeats.erase(repeats.begin());
    }
    for (std::size_t outer = repeats.size(); outer-- > 1;) {
      Region::Repeat& inner = repeats[outer - 1];
      if (!prover_.equal(inner.stride * inner.count, repeats[outer].stride)) continue;
      inner.count = inner.count * repeats[outer].count;
      repeats.erase(repeats.begin() + outer);
    }
  }

  // Keeps only which member of the elements is meant.
  Region anywhere_like(const Region& region) const {
    const Polynomial start = symbols_.fold(region.start);
    const auto size = symbols_.value_of(region.size);
    std::int64_t period = start.term_divisor();
    for (const Region::Repeat& repeat : region.repeats) {
      const Polynomial stride = symbols_.fold(repeat.stride);
      period = std::gcd(period, std::gcd(stride.term_divisor(), stride.constant_term()));
    }
    if (!size || period <= *size) return Region::anywhere();
    return {start.constant_term() % period, *size, {{period, 1}}, Precision::kAnywhere};
  }

  llvm::function_ref<bool(SymbolId)> varies_;
  const Symbols& symbols_;
  Prover prover_;
  std::vector<Fact> conditions_;
  llvm::SmallVector<LoopId, 4> loops_seen_;
  bool is_inexact_ = false;
};

}  // namespace

Region sweep(Region region, llvm::function_ref<bool(SymbolId)> varies, std::span<const Fact> facts,
             const Symbols& symbols) {
  if (!region.any_symbol(varies)) return region;
  return Sweeper(varies, facts, symbols).run(std::move(region));
}

}  // namespace ferry::analysis
