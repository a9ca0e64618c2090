// What a rule works with: the events of one trace, ways to word them, and a place for findings.
#pragma once

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <unordered_map>

#include "checker/report/rewriter.h"
#include "checker/rules/names.h"
#include "checker/rules/rules.h"

namespace ferry::rules {

using namespace analysis;
using report::Data;
using report::Direction;
using report::Rewriter;
namespace syntax = report::syntax;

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
  Draft& blame(const Cause& cause);
  Draft& follows_from(const Cause& cause);
  void fix(std::optional<report::Fix> fix) { candidate_.finding.fix = std::move(fix); }

 private:
  Context& context_;
  Candidate& candidate_;
  std::set<const Step*> calls_told_;
};

class Context {
 public:
  Context(Trace& trace, const report::Sources& sources, const std::set<Cause>& blamed,
          std::set<Cause>& acquitted);

  Trace& trace;
  const report::Sources& sources;

  template <typename Kind>
  std::vector<const Kind*> all() const {
    return trace.all<Kind>();
  }

  // The events of one kind that concern one object, in order.
  template <typename Kind>
  std::vector<const Kind*> of(ObjectId object) const {
    std::vector<const Kind*> found;
    for (const Event* event : history(object)) {
      if (const Kind* wanted = std::get_if<Kind>(event)) found.push_back(wanted);
    }
    return found;
  }
  const std::vector<const Event*>& history(ObjectId object) const;

  // Returns nothing if the cause has had its finding already.
  std::optional<Draft> report(const Cause& cause, const Site& site, std::string message);
  std::optional<Draft> report(const Cause& cause, const Clause& clause, std::string message);

  // Withdraws any finding with this cause, from whichever trace.
  void acquit(const Cause& cause) { acquitted_.insert(cause); }

  // The cause of everything that follows from an object's not being on the device.
  Cause absence_of(ObjectId object, const ir::Span& fallback) const;

  Prover prover() const { return Prover(trace.symbols); }
  Rewriter rewriter() const { return Rewriter(sources, &trace.program); }
  ir::Language language(const ir::Span& place) const {
    return trace.program.reader_of(place.file).language;
  }
  Names names(const State& state, const Step* step) const { return {trace, state, step}; }
  Names names(const Execution& execution) const {
    return names(execution.before, execution.site.step);
  }

  // The bytes as a section of what the clause names, whose first element lies at `base`.
  std::optional<Data> section(const Clause& clause, const Polynomial& base,
                              const Region& region) const;

  // Moves a site out of library code, to the call that leads there.
  ir::Span user_span(const Site& site) const;
  std::string text(const Site& site) const;
  std::string text(const Clause& clause) const;
  std::string text(const Use& use, const State& state) const;  // the data, as the code names it
  std::string name_of(ObjectId object, const State& state, const Site& site) const;

  // Such as "a[0] to a[n - 1]", in the names at `execution`.
  std::string elements(const Use& use, const Region& region, const Execution& execution) const;

  void begin_rule(std::string_view name) { rule_ = name; }
  std::vector<Candidate> take_candidates() { return {candidates_.begin(), candidates_.end()}; }

 private:
  std::string_view rule_;
  std::deque<Candidate> candidates_;
  std::set<Cause> blamed_in_trace_;
  const std::set<Cause>& blamed_;
  std::set<Cause>& acquitted_;
  mutable std::unordered_map<ObjectId, std::vector<const Event*>> histories_;
};

inline const ir::Directive& directive_of(const Clause& clause) {
  return *clause.execution->directive;
}

inline Direction direction_of(const Clause& clause) {
  return {clause.item->to_device, clause.item->to_host};
}

inline bool is_structured(const Clause& clause) {
  const ir::Construct construct = directive_of(clause).construct;
  return construct == ir::Construct::kRegion || construct == ir::Construct::kKernel;
}

inline Time time_of(const Clause& clause) {
  return clause.execution->site.time;
}

inline const char* verb(const Use& use) {
  return use.writes ? "writes" : "reads";
}

}  // namespace ferry::rules
