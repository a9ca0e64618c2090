#include "checker/driver/configurations.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "checker/project/branches.h"
#include "checker/summaries/call_graph.h"

namespace ferry::driver {
namespace {

constexpr std::size_t kMostWholeVariants = 2;  // each costs as much as its program
constexpr std::size_t kMostAddedCalls = 16;    // for one main program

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

bool is_in_name(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

void for_each_name(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> visit) {
  while (!(text = text.drop_until(is_in_name)).empty()) {
    const llvm::StringRef name = text.take_while(is_in_name);
    visit(name);
    text = text.drop_front(name.size());
  }
}

bool has_name(llvm::StringRef text, llvm::StringRef wanted) {
  bool found = false;
  if (text.contains(wanted))
    for_each_name(text, [&](llvm::StringRef name) { found |= name == wanted; });
  return found;
}

// The functions of the files that have kernels, with their names in lower case.
using Solvers = std::map<std::pair<ir::Model, ir::Id>, std::string>;

bool has_kernel(const ir::Function& function) {
  return llvm::any_of(function.directives, [](const ir::Directive& directive) {
    return directive.construct == ir::Construct::kKernel;
  });
}

Solvers solvers_in(const std::vector<ir::Unit>& units) {
  Solvers solvers;
  for (const ir::Unit& unit : units) {
    if (llvm::none_of(unit.functions, has_kernel)) continue;
    for (const ir::Function& function : unit.functions) {
      if (function.body && !function.is_inline)
        solvers[{unit.model, function.id}] = llvm::StringRef(function.name).lower();
    }
  }
  return solvers;
}

bool calls_any(const ir::Unit& unit, const Solvers& solvers) {
  bool is_found = false;
  for (const ir::Function& function : unit.functions) {
    is_found |= function.is_entry && has_kernel(function);
    summaries::for_each_node(function, [&](const ir::Node& node) {
      is_found |= node.op == ir::Op::kFunction && solvers.contains({unit.model, node.value});
    });
  }
  return is_found;
}

// A main program may choose among the variants of its solver by #if, and have no default.
std::vector<project::Flags> flags_for_calls(const project::Source& source, const ir::Unit& unit,
                                            const Solvers& solvers,
                                            const report::Sources& sources) {
  if (!source.may_try_options || calls_any(unit, solvers) ||
      llvm::none_of(unit.functions, std::mem_fn(&ir::Function::is_entry)))
    return {};
  std::set<std::string> names;
  for (const auto& [key, name] : solvers) {
    if (key.first == unit.model) names.insert(name);
  }
  const std::string_view text = sources.text(unit.id);
  std::vector<project::Flags> options;
  for_each_name(text, [&](llvm::StringRef name) {
    if (options.size() == kMostAddedCalls || !names.contains(name.lower())) return;
    const project::LeftOut place{text, static_cast<std::uint32_t>(name.data() - text.data())};
    for (project::Flags& flags : project::options_for({place}, source.flags)) {
      flags.insert(flags.begin(), source.flags.begin(), source.flags.end());
      if (!llvm::is_contained(options, flags)) options.push_back(std::move(flags));
    }
  });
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
             has_name(sources.text(file.first), macro.split('=').first);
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
  const Solvers solvers = solvers_in(units);
  for (const auto& [source, unit] : llvm::zip(job.sources, units)) {
    const std::vector<project::Flags> for_directives = other_flags(source, unit, served, sources);
    for (const project::Flags& flags : for_directives) add(source, flags, false);
    for (const project::Flags& flags : flags_for_calls(source, unit, solvers, sources)) {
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
    return other.adds_call ? !calls_any(other.unit, solvers) : other.unit.coverage.empty();
  });
  return found;
}

}  // namespace ferry::driver
