// A read of unset data may stand under a condition that keeps it from coming first:
//
//     if (beta == 0.0) set(y); else add_to(y);
//     if (time > 0) use(previous);  set(previous);
//
// The analysis follows no real number, string or table, so it cannot tell. Such a read is no fault if
// the device sets the data in the other arm, or elsewhere in a loop. It only goes unjudged.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// Whether the program chose by something that is neither an option nor a counter.
bool is_blind_choice(const Machine& machine, const Fact& fact);

// At the end of a run.
void excuse_first_reads(Machine& machine);

}  // namespace ferry::analysis
