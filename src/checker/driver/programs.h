// Analyses a project's programs, each in a process of its own, unless the cache has the result.
//
// First each program is followed from its entry. Then come the functions with directives that no
// program has led to, each in the first program that has its file.
#pragma once

#include "checker/driver/job.h"
#include "checker/driver/judgement.h"
#include "checker/driver/progress.h"

namespace ferry::driver {

using Linked = std::vector<const ir::Unit*>;

// The judgements on each program, in order.
std::vector<std::vector<Judgement>> judge_programs(const std::vector<Linked>& linked,
                                                   const Job& job, const report::Sources& sources,
                                                   Progress& progress);

}  // namespace ferry::driver
