// Finds what a check has passed over, so that it is never taken for clean.
#pragma once

#include <set>

#include "checker/driver/programs.h"
#include "checker/report/outcome.h"

namespace ferry::driver {

// Names the files with directives that were not read, and calls from one model into the other.
void note_gaps(const Job& job, const std::vector<ir::Unit>& units, report::Sources& sources,
               report::Outcome& outcome);

// A checkout often holds files with no directives that are for another machine altogether. Each takes
// one line, and is no gap in the check if no program uses it.
void abridge_problems(const std::vector<Linked>& programs, const report::Sources& sources,
                      std::vector<ir::Unit>& units);

// Those of the programs of which no part is missing.
std::set<ir::Id> wholly_checked_files(const std::vector<Linked>& programs,
                                      const report::Outcome& outcome);

}  // namespace ferry::driver
