// The events of one trace, and ways to put them in the user's words. Rules and fixes both read it.
#pragma once

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

#include "checker/evidence/names.h"
#include "checker/report/rewriter.h"

namespace ferry::evidence {

using namespace analysis;
using report::Data;
using report::Direction;
using report::Rewriter;
using Purpose = Names::Purpose;
namespace syntax = report::syntax;

class Evidence {
 public:
  Evidence(Trace& trace, const report::Sources& sources) : trace(trace), sources(sources) {}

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

  Prover prover() const { return Prover(trace.symbols); }
  Rewriter rewriter() const { return Rewriter(sources, &trace.program); }
  ir::Language language(const ir::Span& place) const {
    return trace.program.reader_of(place.file).language;
  }
  Names names(const State& state, const Step* step, Purpose purpose = Purpose::kEdit) const {
    return {trace, state, step, sources, purpose};
  }
  Names names(const Execution& execution, Purpose purpose = Purpose::kEdit) const {
    return names(execution.before, execution.site.step, purpose);
  }

  // The bytes as a section of what the clause names, whose first element lies at `base`.
  std::optional<Data> section(const Clause& clause, const Polynomial& base, const Region& region,
                              Purpose purpose = Purpose::kEdit) const;

  // In order.
  const std::vector<const Execution*>& runs_of(const ir::Directive& directive) const;

  // The same for a run from this function with any arguments and macros. See Trace::generalise.
  const Evidence* in_general(const ir::Function& root) const;

  // How often the program calls the function by name, or takes its address.
  std::size_t references_to(const ir::Function& function) const;

  // Moves a site out of library code, to the call that leads there.
  ir::Span user_span(const Site& site) const;
  std::string text(const Site& site) const;
  std::string text(const Clause& clause) const;
  std::string text(const Use& use, const State& state) const;  // the data, as the code names it
  std::string name_of(ObjectId object, const State& state, const Site& site) const;

  // Such as "a[0] to a[n - 1]", in the names at `execution`.
  std::string elements(const Use& use, const Region& region, const Execution& execution) const;

 private:
  struct General {
    std::unique_ptr<Trace> trace;
    std::unique_ptr<Evidence> evidence;
  };

  mutable std::unordered_map<const ir::Function*, General> general_;
  mutable std::unordered_map<const ir::Directive*, std::vector<const Execution*>> runs_;
  mutable std::unordered_map<ir::Id, std::size_t> references_;
  mutable std::unordered_map<ObjectId, std::vector<const Event*>> histories_;
};

// Null unless the step is a call that names its function.
const ir::Function* callee_of(const Step& step, const ir::Program& program);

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

}  // namespace ferry::evidence
