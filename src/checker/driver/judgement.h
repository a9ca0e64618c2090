// What the analysis and the rules make of one program. It can be had from a child or the cache.
#pragma once

#include "checker/evidence/accounts.h"
#include "checker/report/timeline.h"
#include "checker/rules/rules.h"

namespace ferry::driver {

struct Judgement {
  rules::Verdict verdict;
  evidence::Accounts accounts;
  std::vector<ir::Problem> problems;
  std::vector<ir::Span> unreached;  // functions whose directives were not analysed
  std::vector<report::Timeline> timelines;
  std::uint64_t quoted_text = 0;    // a digest of the files that it names
  bool relies_on_compiler = false;  // see analysis::Trace
};

std::set<ir::Id> files_named_by(const Judgement& judgement);

std::string serialize(const Judgement& judgement);
Judgement deserialize(const std::string& bytes);

}  // namespace ferry::driver
