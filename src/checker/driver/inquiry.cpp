#include "checker/driver/inquiry.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <iostream>

#include "checker/analysis/print.h"
#include "checker/evidence/timelines.h"
#include "checker/report/outcome.h"

namespace ferry::driver {
namespace {

std::string describe(const analysis::Shortfall& shortfall) {
  const std::string& name = shortfall.root->name;
  const char* calls = shortfall.is_checked_alone ? " and its calls together" : "";
  switch (shortfall.shortage) {
    case analysis::Shortage::kTime:
      return fmt::format("there was no time left for '{}'{}; --timeout allows more", name, calls);
    case analysis::Shortage::kMemory:
      return fmt::format("there was no memory left for '{}'{}", name, calls);
    case analysis::Shortage::kWork:
      break;
  }
  return fmt::format("'{}' and what it calls are too intricate to follow together", name);
}

void add_unreached(const ir::Function& function, Judgement& judgement) {
  judgement.unreached.push_back(function.declaration);
  judgement.accounts.add_unreached(function);
}

}  // namespace

Judgement judge(const Inquiry& inquiry, const Job& job, const report::Sources& sources) {
  Judgement judgement;
  rules::Judge judge(sources, job.rules);
  const ir::Function* last_root = nullptr;
  const auto place = [&](const ir::Span& span) { return report::place(span, sources); };
  const auto examine = [&](analysis::Trace& trace) {
    if (job.dumps_states) analysis::print_states(std::cerr, trace, place);
    judge.examine(trace);
    evidence::Accounts& accounts =
        inquiry.uncalled.contains(&trace.root) ? judgement.uncalled : judgement.accounts;
    if (trace.counts) accounts.add({trace, sources});
    judgement.relies_on_compiler |= trace.relies_on_compiler;
    // A root's later traces are variations on its first.
    const bool is_first = std::exchange(last_root, &trace.root) != &trace.root;
    if (is_first && job.wants_timelines)
      llvm::append_range(judgement.timelines, evidence::timelines(trace, sources));
  };
  const analysis::Result result =
      analysis::analyze(*inquiry.program, inquiry.course, job.parsing.time_limit, examine);
  for (const analysis::Shortfall& shortfall : result.shortfalls) {
    judgement.problems.push_back({shortfall.root->span, describe(shortfall)});
    if (!shortfall.is_checked_alone) add_unreached(*shortfall.root, judgement);
  }
  for (const ir::Function* function : result.experience.followed)
    judgement.followed.insert(function->id);
  for (const ir::Function* function : result.experience.costly)
    judgement.costly.insert(function->id);
  judgement.spent = result.spent;
  judgement.verdict = judge.verdict();
  return judgement;
}

Judgement failure(const Inquiry& inquiry, int signal) {
  const char* cause = signal ? strsignal(signal) : "an error";
  Judgement judgement{
      .problems = {{{inquiry.program->units().front()->id},
                    fmt::format("the analysis of this file's program stopped ({})", cause)}}};
  for (const ir::Function* function : inquiry.reach) {
    judgement.followed.insert(function->id);  // since another try would end likewise
    if (!function->directives.empty() && !inquiry.course.experience.followed.contains(function))
      add_unreached(*function, judgement);
  }
  return judgement;
}

}  // namespace ferry::driver
