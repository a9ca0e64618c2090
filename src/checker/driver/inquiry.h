// One analysis of a program: from its entry, or from the functions that no entry has led to.
#pragma once

#include "checker/driver/job.h"
#include "checker/driver/judgement.h"

namespace ferry::driver {

struct Inquiry {
  const ir::Program* program = nullptr;
  analysis::Course course;
  std::vector<const ir::Function*> reach;  // the roots, and all that they may call
  analysis::FunctionSet uncalled;          // the roots that no program's entry can call
};

Judgement judge(const Inquiry& inquiry, const Job& job, const report::Sources& sources);

// What is left if its process ends early.
Judgement failure(const Inquiry& inquiry, int signal);

}  // namespace ferry::driver
