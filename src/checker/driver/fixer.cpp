#include "checker/driver/fixer.h"

namespace ferry::driver {
namespace {

constexpr int kMostRounds = 64;

std::string gist_of(const report::Outcome& outcome) {
  std::string gist;
  for (const report::Finding& finding : outcome.findings) {
    gist += finding.message;
    for (const report::Note& note : finding.notes) gist += note.message;
  }
  return gist;
}

}  // namespace

std::size_t Fixer::fix(report::Outcome& outcome) {
  std::size_t applied = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<const report::Fix*> fixes;
    for (const report::Finding& finding : outcome.findings) {
      const bool is_wanted = finding.fix && (finding.fix->is_certain || takes_unsafe_);
      if (is_wanted && !rejected_.contains(finding.fix->summary)) fixes.push_back(&*finding.fix);
    }
    if (fixes.empty()) break;
    seen_.insert(gist_of(outcome));
    applied += try_fixes(fixes, outcome);
  }
  return applied;
}

// Fixes stand only if the files still parse and the findings are not ones seen before. If they do
// not, halving the list finds the one at fault.
std::size_t Fixer::try_fixes(std::vector<const report::Fix*> fixes, report::Outcome& outcome) {
  const report::Sources before = sources_;
  const std::size_t count = sources_.apply(fixes);
  report::Outcome after = check_();
  if (after.problems.size() <= outcome.problems.size() && !seen_.contains(gist_of(after))) {
    outcome = std::move(after);
    return count;
  }
  sources_ = before;
  if (fixes.size() == 1) {
    rejected_.insert(fixes.front()->summary);
    return 0;
  }
  fixes.resize(fixes.size() / 2);
  return try_fixes(std::move(fixes), outcome);
}

}  // namespace ferry::driver
