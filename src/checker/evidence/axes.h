// Turns offsets into the subscripts of an array with declared bounds, the first varying fastest.
#pragma once

#include <optional>
#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::evidence {

// Counted from 0. An absent one is the end of its axis.
struct IndexRange {
  std::optional<analysis::Polynomial> first;
  std::optional<analysis::Polynomial> last;
};

// The smallest run of elements that holds the bytes from `first` to `last`.
std::optional<std::vector<IndexRange>> enclosing_section(const std::vector<analysis::Axis>& axes,
                                                         analysis::Polynomial first,
                                                         analysis::Polynomial last,
                                                         const analysis::Prover& prover);

}  // namespace ferry::evidence
