#include "checker/analysis/algebra/region.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace ferry::analysis {
namespace {

Region without_outer_repeat(Region region) {
  region.repeats.pop_back();
  return region;
}

// Tells apart the members of an array's elements, whatever the subscripts.
bool interleave(const Region& left, const Region& right, const Symbols& symbols) {
  const auto left_size = symbols.value_of(left.size);
  const auto right_size = symbols.value_of(right.size);
  if (!left_size || !right_size) return false;
  const Polynomial distance = symbols.fold(right.start - left.start);
  std::int64_t period = distance.term_divisor();
  for (const auto& repeat : llvm::concat<const Region::Repeat>(left.repeats, right.repeats)) {
    const Polynomial stride = symbols.fold(repeat.stride);
    period = std::gcd(period, std::gcd(stride.term_divisor(), stride.constant_term()));
  }
  if (period == 0) return false;
  const std::int64_t phase = (distance.constant_term() % period + period) % period;
  return phase >= *left_size && phase + *right_size <= period;
}

// Known numbers lose their names, so that many comparisons need not each drop them.
Region folded(Region region, const Symbols& symbols) {
  region.start = symbols.fold(region.start);
  region.size = symbols.fold(region.size);
  for (auto& [stride, count] : region.repeats) {
    stride = symbols.fold(stride);
    count = symbols.fold(count);
  }
  return region;
}

bool share_an_edge(const Region& left, const Region& right, const std::vector<Region>& exceptions,
                   const Prover& prover) {
  // If they share a byte, there is nearly always one at an edge of one of the regions.
  std::vector<Polynomial> edges{left.start, left.end() - 1, right.start, right.end() - 1};
  for (const Region& exception : exceptions) {
    if (!exception.is_bounded()) continue;
    edges.insert(edges.end(), {exception.start - 1, exception.end()});
    if (!exception.repeats.empty()) edges.push_back(exception.start + exception.size);
  }
  const auto surely_has = [&](const Region& region, const Polynomial& offset) {
    if (region.is_exact()) return locate(offset, region, prover) == true;
    return region.has_exact_ends() && (offset == region.start || offset + 1 == region.end());
  };
  return llvm::any_of(edges, [&](const Polynomial& offset) {
    return surely_has(left, offset) && surely_has(right, offset) &&
           llvm::all_of(exceptions, [&](const Region& exception) {
             return locate(offset, exception, prover) == false;
           });
  });
}

}  // namespace

Polynomial Region::end() const {
  Polynomial end = start + size;
  for (const Repeat& repeat : repeats) end = end + repeat.stride * (repeat.count - 1);
  return end;
}

Region Region::hull() const {
  if (!is_bounded()) return anywhere();
  if (repeats.empty()) return *this;
  return {start, end() - start, {}, std::max(precision, Precision::kEnds)};
}

Region Region::at_best(Precision limit) const {
  Region weaker = *this;
  weaker.precision = std::max(precision, limit);
  return weaker;
}

bool Region::any_symbol(llvm::function_ref<bool(SymbolId)> matches) const {
  return start.any_symbol(matches) || size.any_symbol(matches) ||
         llvm::any_of(repeats, [&](const Repeat& repeat) {
           return repeat.stride.any_symbol(matches) || repeat.count.any_symbol(matches);
         });
}

std::optional<bool> locate(const Polynomial& offset, const Region& region, const Prover& prover) {
  const Symbols& symbols = prover.symbols();
  if (interleave({offset, 1}, region, symbols)) return false;
  if (!region.is_bounded()) return std::nullopt;
  const Polynomial end = region.end();
  if (prover.equal(offset, region.start) || prover.equal(offset + 1, end)) return true;
  if (prover.less(offset, region.start) || prover.at_most(end, offset)) return false;
  if (region.repeats.empty()) {
    const bool inside = prover.at_most(region.start, offset) && prover.less(offset, end);
    return inside ? std::optional(true) : std::nullopt;
  }

  const Region::Repeat& outer = region.repeats.back();
  auto [row, within_row] = symbols.fold(offset - region.start).divide(symbols.fold(outer.stride));
  if (prover.less(within_row, 0)) {
    row = row - 1;
    within_row = within_row + outer.stride;
  }
  const Region first_row = without_outer_repeat(region);
  const std::optional<bool> in_row = locate(region.start + within_row, first_row, prover);
  if (in_row == true && prover.at_most(0, row) && prover.less(row, outer.count)) return true;
  const bool rows_are_apart = prover.at_most(first_row.end() - region.start, outer.stride);
  const bool row_is_right = prover.at_most(0, within_row) && prover.less(within_row, outer.stride);
  if (in_row == false && rows_are_apart && row_is_right) return false;
  return std::nullopt;
}

bool are_disjoint(const Region& left, const Region& right, const Prover& prover) {
  if (left.is_bounded() && right.is_bounded() &&
      (prover.at_most(left.end(), right.start) || prover.at_most(right.end(), left.start))) {
    return true;
  }
  return interleave(left, right, prover.symbols());
}

bool covers(const Region& outer, const Region& inner, const Prover& prover) {
  if (outer.start == inner.start && outer.size == inner.size && outer.repeats == inner.repeats) {
    return inner.is_bounded() || !outer.is_bounded();
  }
  if (!outer.is_bounded()) return outer == Region::anywhere();
  if (!inner.is_bounded()) return false;
  if (!prover.at_most(outer.start, inner.start) || !prover.at_most(inner.end(), outer.end())) {
    return false;
  }
  if (outer.repeats.empty()) return true;
  const bool same_rows = !inner.repeats.empty() &&
                         prover.equal(outer.repeats.back().stride, inner.repeats.back().stride);
  if (!same_rows && !inner.repeats.empty()) return false;
  Region row = same_rows ? without_outer_repeat(inner) : inner;
  const Symbols& symbols = prover.symbols();
  const Polynomial stride = symbols.fold(outer.repeats.back().stride);
  row.start = outer.start + symbols.fold(inner.start - outer.start).divide(stride).remainder;
  return covers(without_outer_repeat(outer), row, prover);
}

bool share_a_byte(const Region& left, const Region& right, const std::vector<Region>& exceptions,
                  const Prover& prover) {
  const Symbols& symbols = prover.symbols();
  std::vector<Region> holes;
  holes.reserve(exceptions.size());
  for (const Region& exception : exceptions) holes.push_back(folded(exception, symbols));
  return share_an_edge(folded(left, symbols), folded(right, symbols), holes, prover);
}

bool surely_exceeds(const Polynomial& end, const Polynomial& end_of_array, const Prover& prover) {
  if (!prover.less(end_of_array, end)) return false;
  const Symbols& symbols = prover.symbols();
  const bool is_fixed = symbols.value_of(end_of_array).has_value();
  Polynomial excess = symbols.fold(end - end_of_array);
  for (const SymbolId id : excess.symbols()) {
    // The count may be `1 + extra`, so 0 is the least that a symbol in it can be.
    if (symbols[id].is_size && (is_fixed || symbols[id].kind == Symbol::Kind::kLost))
      excess = excess.substitute(id, is_fixed ? 0 : 1);
  }
  return prover.less(0, excess);
}

std::optional<Region> hull_of(const Region& left, const Region& right, const Prover& prover) {
  if (!left.is_bounded() || !right.is_bounded()) return std::nullopt;
  const bool left_starts = prover.at_most(left.start, right.start);
  const bool left_ends = prover.at_most(right.end(), left.end());
  if (!left_starts && !prover.at_most(right.start, left.start)) return std::nullopt;
  if (!left_ends && !prover.at_most(left.end(), right.end())) return std::nullopt;
  const Polynomial& start = left_starts ? left.start : right.start;
  return Region{start,
                (left_ends ? left : right).end() - start,
                {},
                std::max({left.precision, right.precision, Region::Precision::kEnds})};
}

}  // namespace ferry::analysis
