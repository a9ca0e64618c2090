#include "checker/placement/flow/coverage.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::placement {
namespace {

using Repeat = Region::Repeat;

// The longest stride comes first, and the bytes of one run last.
std::vector<Repeat> axes_of(const Region& region, const Symbols& symbols) {
  std::vector<Repeat> axes;
  axes.reserve(region.repeats.size() + 1);
  for (const Repeat& repeat : region.repeats)
    axes.push_back({symbols.value_of(repeat.count), symbols.value_of(repeat.stride)});
  std::ranges::stable_sort(axes, std::greater(),
                           [&](const Repeat& axis) { return symbols.estimate(axis.stride); });
  axes.push_back({symbols.value_of(region.bytes), 1});
  return axes;
}

bool is_unwieldy(const Repeat& axis) {
  return axis.count.is_unwieldy() || axis.stride.is_unwieldy();
}

// Division alone can be out by one: `m - 1` is not one row on and an element back.
bool fits(const Polynomial& offset, llvm::ArrayRef<Repeat> inner, llvm::ArrayRef<Repeat> outer,
          const Signs& signs) {
  if (outer.empty()) return offset == 0 && inner.empty();
  const Repeat& axis = outer.front();
  Polynomial reach;  // from the first subscript to the last
  std::vector<Repeat> left;
  for (const Repeat& repeat : inner) {
    const auto [steps, rest] = repeat.stride.divide(axis.stride);
    if (rest == 0 && signs.is_natural(steps)) {
      reach = reach + steps * (repeat.count - 1);
    } else {
      left.push_back(repeat);
    }
  }
  const Polynomial quotient = offset.divide(axis.stride).quotient;
  return llvm::any_of(std::array{quotient, quotient - 1}, [&](const Polynomial& first) {
    return signs.is_natural(first) && signs.is_positive(axis.count - first - reach) &&
           fits(offset - first * axis.stride, left, outer.drop_front(), signs);
  });
}

}  // namespace

bool covers(const Region& outer, const Region& inner, const Symbols& symbols) {
  if (symbols.base_of(outer.start) != symbols.base_of(inner.start)) return false;
  const Polynomial offset = symbols.value_of(inner.start - outer.start);
  const std::vector<Repeat> inner_axes = axes_of(inner, symbols);
  const std::vector<Repeat> outer_axes = axes_of(outer, symbols);
  return !offset.is_unwieldy() && llvm::none_of(inner_axes, is_unwieldy) &&
         llvm::none_of(outer_axes, is_unwieldy) &&
         fits(offset, inner_axes, outer_axes, given_some_of(inner, symbols));
}

bool covers(const Hull& outer, const Region& inner, const Symbols& symbols) {
  const Signs signs = given_some_of(inner, symbols);
  const auto is_positive = [&](const Polynomial& count) { return signs.is_positive(count); };
  return (outer.length_tells || llvm::all_of(outer.counts, is_positive)) &&
         covers(Region{outer.start, outer.bytes}, inner, symbols);
}

}  // namespace ferry::placement
