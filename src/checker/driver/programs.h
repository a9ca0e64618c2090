// Analyses each of a project's programs in a process of its own, unless the cache has the result.
#pragma once

#include "checker/driver/job.h"
#include "checker/driver/judgement.h"
#include "checker/driver/progress.h"

namespace ferry::driver {

using Linked = std::vector<const ir::Unit*>;

// One judgement for each program, in order.
std::vector<Judgement> judge_programs(const std::vector<Linked>& linked, const Job& job,
                                      const report::Sources& sources, Progress& progress);

}  // namespace ferry::driver
