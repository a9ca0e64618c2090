#include "checker/driver/configurations.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

#include "checker/project/branches.h"

namespace ferry::driver {
namespace {

bool is_skipped(const ir::Coverage& directive) {
  return !directive.skipped_because.empty();
}

// A header's directives are brought in through only the first file that leaves them out.
std::vector<project::Flags> other_flags(const project::Source& source, const ir::Unit& unit,
                                        std::set<ir::Span>& served,
                                        const report::Sources& sources) {
  if (!source.may_try_options) return source.other_flags;
  std::vector<project::LeftOut> places;
  for (const ir::Coverage& directive : unit.coverage) {
    if (directive.is_dead && served.insert(directive.span).second)
      places.push_back({sources.text(directive.span.file), directive.span.begin});
  }
  std::vector<project::Flags> options = project::options_for(places, source.flags);
  for (project::Flags& flags : options)
    flags.insert(flags.begin(), source.flags.begin(), source.flags.end());
  return options;
}

std::string difference(project::Flags flags, const project::Flags& usual) {
  std::erase_if(flags, [&](const std::string& flag) { return llvm::is_contained(usual, flag); });
  return flags.empty() ? "its other command" : fmt::format("{}", fmt::join(flags, " "));
}

}  // namespace

std::vector<Configuration> other_configurations(const Job& job, const std::vector<ir::Unit>& units,
                                                const frontend::Options& parsing,
                                                const report::Sources& sources) {
  std::set<ir::Span> served;
  for (const ir::Unit& unit : units) {
    for (const ir::Coverage& directive : unit.coverage) {
      if (!directive.is_dead) served.insert(directive.span);
    }
  }
  std::vector<Configuration> found;
  std::vector<project::Source> to_parse;
  for (const auto& [source, unit] : llvm::zip(job.sources, units)) {
    for (project::Flags& flags : other_flags(source, unit, served, sources)) {
      found.push_back({source, difference(flags, source.flags)});
      project::Source& other = to_parse.emplace_back(source);
      other.flags = std::move(flags);
      other.configuration = to_parse.size();
    }
  }
  std::vector<ir::Unit> parsed = frontend::parse_all(to_parse, parsing);
  for (const auto& [configuration, unit] : llvm::zip(found, parsed)) {
    unit.problems.clear();
    unit.assumptions.clear();
    std::erase_if(unit.coverage, is_skipped);
    configuration.unit = std::move(unit);
  }
  std::erase_if(found, [](const Configuration& other) { return other.unit.coverage.empty(); });
  return found;
}

}  // namespace ferry::driver
