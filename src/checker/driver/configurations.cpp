#include "checker/driver/configurations.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

#include "checker/driver/solvers.h"
#include "checker/ir/identifiers.h"
#include "checker/project/branches.h"

namespace ferry::driver {
namespace {

constexpr std::size_t kMostWholeVariants = 2;  // each costs as much as its program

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

bool mentions_any(const ir::Unit& unit, llvm::StringRef flags, const report::Sources& sources) {
  return llvm::any_of(llvm::split(flags, ' '), [&](llvm::StringRef macro) {
    // A Fortran unit's files include its modules' sources, which are units themselves.
    const auto has_it = [&](const auto& file) {
      return (file.first == unit.id || !project::is_source(file.second)) &&
             ir::has_name(sources.text(file.first), macro.split('=').first);
    };
    return !macro.consume_front("-D") || llvm::any_of(unit.files, has_it);
  });
}

// Empty if they do not fit the program.
std::vector<const ir::Unit*> with_replacements(std::vector<const ir::Unit*> program,
                                               const std::vector<const Configuration*>& group,
                                               const report::Sources& sources) {
  std::size_t replaced = 0;
  for (const ir::Unit*& unit : program) {
    const auto other = llvm::find_if(group, [&](const Configuration* candidate) {
      return candidate->unit.id == unit->id && candidate->unit.model == unit->model;
    });
    if (other == group.end()) {
      if (mentions_any(*unit, group.front()->flags, sources)) return {};
      continue;
    }
    unit = &(*other)->unit;
    ++replaced;
  }
  if (replaced == 0 || (replaced == program.size() && !group.front()->adds_call)) program.clear();
  return program;
}

}  // namespace

std::vector<Variant> link_variants(const std::vector<Configuration>& configurations,
                                   const std::vector<std::vector<const ir::Unit*>>& programs,
                                   const report::Sources& sources) {
  std::map<std::string, std::vector<const Configuration*>> groups;
  std::vector<Variant> variants;
  for (const Configuration& other : configurations) {
    if (!other.adds_call) {
      groups[other.flags].push_back(&other);
      continue;
    }
    for (const auto& program : programs) {
      std::vector<const ir::Unit*> units = with_replacements(program, {&other}, sources);
      if (!units.empty()) variants.push_back({std::move(units), other.flags, false, true});
    }
  }
  std::set<const ir::Unit*> linked;
  std::size_t wholes = 0;
  for (const auto& [flags, group] : groups) {
    for (const auto& program : programs) {
      if (wholes == kMostWholeVariants) break;
      std::vector<const ir::Unit*> units = with_replacements(program, group, sources);
      const auto is_new = [&](const Configuration* other) {
        return !linked.contains(&other->unit) && llvm::is_contained(units, &other->unit);
      };
      if (llvm::none_of(group, is_new)) continue;
      linked.insert(units.begin(), units.end());
      variants.push_back({std::move(units), flags, false});
      ++wholes;
    }
    for (const Configuration* other : group) {
      if (!linked.contains(&other->unit)) variants.push_back({{&other->unit}, flags});
    }
  }
  return variants;
}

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
  const auto add = [&](const project::Source& source, project::Flags flags, bool adds_call) {
    found.push_back({source, difference(flags, source.flags), {}, adds_call});
    project::Source& other = to_parse.emplace_back(source);
    other.flags = std::move(flags);
    other.configuration = to_parse.size();
  };
  const Solvers solvers(units);
  for (const auto& [source, unit] : llvm::zip(job.sources, units)) {
    const std::vector<project::Flags> for_directives = other_flags(source, unit, served, sources);
    for (const project::Flags& flags : for_directives) add(source, flags, false);
    for (const project::Flags& flags : solvers.flags_for_calls(source, unit, sources)) {
      if (!llvm::is_contained(for_directives, flags)) add(source, flags, true);
    }
  }
  std::vector<ir::Unit> parsed = frontend::parse_all(to_parse, parsing);
  for (const auto& [configuration, unit] : llvm::zip(found, parsed)) {
    if (configuration.adds_call && !unit.problems.empty()) continue;
    unit.problems.clear();
    unit.assumptions.clear();
    std::erase_if(unit.coverage, is_skipped);
    configuration.unit = std::move(unit);
  }
  std::erase_if(found, [&](const Configuration& other) {
    return other.adds_call ? !solvers.has_new_call(other.unit) : other.unit.coverage.empty();
  });
  return found;
}

}  // namespace ferry::driver
