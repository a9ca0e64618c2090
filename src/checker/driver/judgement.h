// What the analysis and the rules make of a program. It can be had from a child or the cache.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "checker/analysis/analyze.h"
#include "checker/evidence/accounts.h"
#include "checker/report/timeline.h"
#include "checker/rules/rules.h"

namespace ferry::driver {

struct Judgement {
  rules::Verdict verdict;
  evidence::Accounts accounts;
  evidence::Accounts uncalled;  // of runs from functions that no program's entry can call
  std::vector<ir::Problem> problems;
  std::vector<ir::Span> unreached;  // functions whose directives were not analysed
  std::vector<report::Timeline> timelines;
  bool relies_on_compiler = false;  // see analysis::Trace
  std::set<ir::Id> followed;        // see analysis::Experience
  std::set<ir::Id> costly;
  analysis::Spending spent;
};

// The files whose text it quotes or edits.
std::set<ir::Id> files_quoted_by(const Judgement& judgement);

// Replaces the places in its accounts, which quote nothing.
void move_places(Judgement& judgement, llvm::function_ref<ir::Span(const ir::Span&)> moved);

std::string serialize(const Judgement& judgement);
Judgement deserialize(const std::string& bytes);

}  // namespace ferry::driver
