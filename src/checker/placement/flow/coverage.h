// Whether one region takes in all of another, gaps and all.
//
// A region is a box: each of its bytes has one subscript for each repeat, and one within the run. To
// see that `u[j * m + i]` for `1 <= j < n - 1` and `1 <= i < m - 1` lies in the same for `j < n` and
// `i < m`, the inner box's start and repeats are read as subscripts of the outer, from its longest
// stride down. Each has to stay in its bounds, given that the inner box is not empty.
#pragma once

#include "checker/placement/flow/regions.h"

namespace ferry::placement {

// It goes by the bytes that the regions may have, whether or not they are sure.
bool covers(const Region& outer, const Region& inner, const Symbols& symbols);

// The same of a hull, which is there only if its counts are positive.
bool covers(const Hull& outer, const Region& inner, const Symbols& symbols);

}  // namespace ferry::placement
