#include "checker/rules/abandoned_directive.h"

#include <fmt/format.h>

#include <set>

#include "checker/fixes/abandoned.h"

namespace ferry::rules {
namespace {

using ir::Abandoned;

void report_directive(const Abandoned& directive, const std::optional<report::Fix>& fix,
                      std::vector<report::Finding>& findings) {
  const std::string verdict =
      fmt::format("'acc {}' never became part of OpenACC, so compilers reject or ignore it",
                  directive.is_policy ? "policy" : "shape");
  bool has_fault = false;
  for (const Abandoned::Entry& entry : directive.entries) {
    if (entry.fault.empty()) continue;
    has_fault = true;
    findings.push_back(
        {kAbandonedDirective, entry.span, entry.fault, {{directive.span, verdict}}, fix});
  }
  if (!has_fault) findings.push_back({kAbandonedDirective, directive.span, verdict, {}, fix});
}

}  // namespace

std::vector<report::Finding> find_abandoned(const std::vector<ir::Unit>& units,
                                            const report::Sources& sources) {
  // Variants of a program may each have a type of the same name.
  std::map<std::pair<ir::Id, ir::Id>, fixes::Directives> by_type;
  std::set<ir::Span> seen;
  for (const ir::Unit& unit : units) {
    for (const Abandoned& directive : unit.abandoned) {
      if (seen.insert(directive.span).second)
        by_type[{directive.span.file, directive.type}].push_back(&directive);
    }
  }
  std::vector<report::Finding> findings;
  const fixes::DeepClauses clauses(units, sources);
  for (const auto& [type, directives] : by_type) {
    const std::optional<report::Fix> fix = fixes::replace_abandoned(directives, clauses, sources);
    for (const Abandoned* directive : directives) report_directive(*directive, fix, findings);
  }
  return findings;
}

}  // namespace ferry::rules
