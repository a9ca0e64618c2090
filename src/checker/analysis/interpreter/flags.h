// Flags that carry a condition from one place to another. After
//
//     if (dumps > 0) quiet = 0; else quiet = 1;
//
// a join would make `quiet` a new unknown, and `if (quiet)` would seem to have nothing to do with
// `dumps`. So the join gives it the value of `dumps <= 0`, which a witness can work out.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// A test of options or counters that holds on `path`, and has failed on `other`.
std::optional<Fact> parting_test(const Machine& machine, const State& path, const State& other);

// One test for all that holds on `path` and not on `other`, if options and counters decide it.
std::optional<Fact> conjunction(Machine& machine, const State& path, const State& other);

// Like either(). `test` holds where the value is `left`, and fails where it is `right`.
Value either_by(Machine& machine, const std::optional<Fact>& test, const Value& left,
                const Value& right);

}  // namespace ferry::analysis
