// Runs the rules over traces, and keeps one finding for each cause.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "checker/analysis/trace.h"
#include "checker/report/sources.h"

namespace ferry::rules {

// A thing in the source that is to blame, with a word for what it is blamed for.
using Cause = std::pair<ir::Span, std::string>;

struct Candidate {
  report::Finding finding;
  analysis::Time time = 0;
  std::vector<Cause> causes;
  std::vector<Cause> follows_from;  // it is no news if one of these has had a finding
};

struct Verdict {
  std::vector<Candidate> accepted;
  std::set<Cause> acquitted;
};

class Judge {
 public:
  Judge(const report::Sources& sources, std::set<std::string, std::less<>> enabled)
      : sources_(sources), enabled_(std::move(enabled)) {}

  void examine(analysis::Trace& trace);

  // One judge can take over what another, of another program, has found.
  Verdict verdict() const { return {accepted_, acquitted_}; }
  void absorb(Verdict verdict);

  // In the order of the source.
  std::vector<report::Finding> findings() const;

 private:
  void accept_if_new(Candidate candidate);

  const report::Sources& sources_;
  std::set<std::string, std::less<>> enabled_;
  std::vector<Candidate> accepted_;
  std::set<Cause> blamed_;
  std::set<Cause> acquitted_;
};

}  // namespace ferry::rules
