// Applies fixes in memory, and keeps those that a new check finds harmless. One fix can uncover
// another mistake, so it goes round until there is nothing left to do, or no time.
#pragma once

#include <chrono>
#include <set>

#include "checker/driver/job.h"
#include "checker/driver/trial.h"

namespace ferry::driver {

class Fixer {
 public:
  Fixer(const Job& job, report::Sources& sources, bool takes_unsafe, std::chrono::seconds limit)
      : job_(job), sources_(sources), takes_unsafe_(takes_unsafe), limit_(limit) {}

  // Leaves the outcome of the fixed sources, and returns how many fixes it applied.
  std::size_t fix(report::Outcome& outcome);

 private:
  using Clock = std::chrono::steady_clock;
  using Index = Trial::Index;

  struct Rejection {
    Tracked finding;
    std::vector<std::string> texts;  // a fix that would write others gets a new trial
    std::string reason;
  };

  bool is_wanted(const report::Finding& finding) const;
  const Rejection* rejection_of(const report::Finding& finding) const;
  std::vector<Index> candidates() const;
  std::vector<report::Finding> unasked_findings();
  Checked check();
  void try_fixes(std::vector<Index> fixes);
  Trial::Verdict follow_up(Trial& trial, Checked& after);
  void reject(Index index, const std::string& reason);
  void explain(report::Finding& finding) const;
  bool has_time() const { return Clock::now() < began_ + limit_; }

  const Job& job_;
  report::Sources& sources_;
  bool takes_unsafe_;
  std::chrono::seconds limit_;
  Clock::time_point began_;
  Clock::time_point last_shown_;
  Checked current_;
  std::size_t applied_ = 0;
  std::set<std::uint64_t> seen_;  // digests of the sources as they have been
  std::vector<Rejection> rejections_;
};

}  // namespace ferry::driver
