// The entry to the analysis.
#pragma once

#include <functional>
#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

// Follows the program from its entry point, and then from each function with directives that this
// did not reach. Hands over one trace for each run, and returns the functions that it gave up on.
std::vector<const ir::Function*> analyze(const ir::Program& program,
                                         const std::function<void(Trace&)>& consume);

}  // namespace ferry::analysis
