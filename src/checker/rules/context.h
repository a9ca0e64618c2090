// What a rule works with: the evidence of one trace, and a place for findings.
#pragma once

#include <deque>

#include "checker/evidence/uses.h"
#include "checker/rules/rules.h"

namespace ferry::rules {

using namespace evidence;

class Context;

// A finding that is being written.
class Draft {
 public:
  Draft(Context& context, Candidate& candidate) : context_(context), candidate_(candidate) {}

  Draft& note(const ir::Span& span, std::string message);

  // Also says by which calls the program gets there.
  Draft& note(const Site& site, std::string message);
  Draft& note_calls(const Site& site);
  Draft& note_storage(ObjectId object);
  Draft& note_mapping(const Clause& clause);
  Draft& note_short(const Transferred& transfer);
  Draft& note_spared(const Mark& mark);
  Draft& blame(const Cause& cause);
  Draft& follows_from(const Cause& cause);
  void fix(std::optional<report::Fix> fix) { candidate_.finding.fix = std::move(fix); }

 private:
  Context& context_;
  Candidate& candidate_;
  std::set<const Step*> calls_told_;
};

class Context : public Evidence {
 public:
  Context(Trace& trace, const report::Sources& sources, const std::set<Cause>& blamed,
          std::set<Cause>& acquitted);

  // Returns nothing if the cause has had its finding already.
  std::optional<Draft> report(const Cause& cause, const Site& site, std::string message);
  std::optional<Draft> report(const Cause& cause, const Clause& clause, std::string message);

  // Withdraws any finding with this cause, from whichever trace.
  void acquit(const Cause& cause) { acquitted_.insert(cause); }

  // The cause of everything that follows from an object's not being on the device.
  Cause absence_of(ObjectId object, const ir::Span& fallback) const;

  void begin_rule(std::string_view name) { rule_ = name; }
  std::vector<Candidate> take_candidates() { return {candidates_.begin(), candidates_.end()}; }

 private:
  std::string_view rule_;
  std::deque<Candidate> candidates_;
  std::set<Cause> blamed_in_trace_;
  const std::set<Cause>& blamed_;
  std::set<Cause>& acquitted_;
};

}  // namespace ferry::rules
