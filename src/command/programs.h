// Analyses each of a project's programs in a process of its own, unless the cache has the result.
#pragma once

#include "command/job.h"
#include "command/judgement.h"
#include "command/progress.h"

namespace ferry::command {

std::vector<Judgement> judge_programs(const std::vector<ir::Unit>& units, const Job& job,
                                      const report::Sources& sources, Progress& progress);

}  // namespace ferry::command
