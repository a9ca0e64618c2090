// Applies fixes in memory. One fix can uncover another mistake, so it checks and fixes again until
// there is nothing left to do.
#pragma once

#include <functional>
#include <set>

#include "checker/report/outcome.h"

namespace ferry::driver {

class Fixer {
 public:
  Fixer(report::Sources& sources, std::function<report::Outcome()> check, bool takes_unsafe)
      : sources_(sources), check_(std::move(check)), takes_unsafe_(takes_unsafe) {}

  // Leaves the outcome of the fixed sources, and returns how many fixes it applied.
  std::size_t fix(report::Outcome& outcome);

 private:
  std::size_t try_fixes(std::vector<const report::Fix*> fixes, report::Outcome& outcome);

  report::Sources& sources_;
  std::function<report::Outcome()> check_;
  bool takes_unsafe_;
  std::set<std::string> seen_;
  std::set<std::string> rejected_;
};

}  // namespace ferry::driver
