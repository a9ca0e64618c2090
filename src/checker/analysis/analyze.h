// The entry to the analysis.
#pragma once

#include <functional>
#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

// Follows the program from its entry point, and then from each function with directives that this
// did not reach, if `may_start` allows. Hands over one trace for each run, and returns the functions
// that it gave up on.
std::vector<const ir::Function*> analyze(const ir::Program& program,
                                         const std::function<void(Trace&)>& consume,
                                         const std::function<bool(const ir::Function&)>& may_start);

}  // namespace ferry::analysis
