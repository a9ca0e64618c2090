#include "checker/evidence/axes.h"

namespace ferry::evidence {
namespace {

using analysis::Polynomial;
using analysis::Prover;

std::optional<Polynomial::Division> rounded_down(const Polynomial& offset, const Polynomial& stride,
                                                 const Prover& prover) {
  auto [quotient, remainder] = offset.divide(stride);
  if (prover.less(remainder, 0)) {
    quotient = quotient - 1;
    remainder = remainder + stride;
  }
  if (!prover.at_most(0, remainder) || !prover.less(remainder, stride)) return std::nullopt;
  return Polynomial::Division{quotient, remainder};
}

// Known numbers keep their names for as long as that works.
std::optional<Polynomial::Division> divide(const Polynomial& offset, const Polynomial& stride,
                                           const Prover& prover) {
  const auto named = rounded_down(offset, stride, prover);
  return named ? named
               : rounded_down(prover.symbols().fold(offset), prover.symbols().fold(stride), prover);
}

}  // namespace

std::optional<std::vector<IndexRange>> enclosing_section(const std::vector<analysis::Axis>& axes,
                                                         Polynomial first, Polynomial last,
                                                         const Prover& prover) {
  std::vector<IndexRange> ranges(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    const auto from = divide(first, axes[axis].stride, prover);
    const auto to = divide(last, axes[axis].stride, prover);
    if (!from || !to) return std::nullopt;
    ranges[axis] = {from->quotient, to->quotient};
    if (!prover.equal(from->quotient, to->quotient)) break;
    first = from->remainder;
    last = to->remainder;
  }
  return ranges;
}

}  // namespace ferry::evidence
