// The entry to the analysis.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

// A function that could not be followed along with all that it calls.
struct Shortfall {
  const ir::Function* root = nullptr;
  Shortage shortage = Shortage::kWork;
  bool is_checked_alone = false;
};

// Follows the program from its entry point, and then from each function with directives that this
// did not reach, if `may_start` allows. Hands over one trace for each run.
std::vector<Shortfall> analyze(const ir::Program& program, std::chrono::seconds time_limit,
                               const std::function<void(Trace&)>& consume,
                               const std::function<bool(const ir::Function&)>& may_start);

}  // namespace ferry::analysis
