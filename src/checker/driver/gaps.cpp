#include "checker/driver/gaps.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/ir/program.h"

namespace ferry::driver {
namespace {

void note_unread_files(const Job& job, const std::vector<ir::Unit>& units, report::Sources& sources,
                       report::Outcome& outcome) {
  for (const std::string& path : job.other_files) {
    const ir::Id file = ir::id_of(path);
    if (llvm::any_of(units, [&](const ir::Unit& unit) { return unit.files.contains(file); }))
      continue;
    sources.add({{file, path}});
    if (path.ends_with(".cu") || path.ends_with(".hip")) {
      outcome.problems.push_back({{file}, "CUDA and HIP sources are not read", true});
    } else {
      outcome.assumptions.push_back(
          fmt::format("{} has directives, and no file that was checked includes it",
                      sources.display_path(file)));
    }
  }
}

void note_mixed_models(const std::vector<ir::Unit>& units, report::Outcome& outcome) {
  std::map<ir::Id, std::set<ir::Model>> defined_for;
  for (const ir::Unit& unit : units) {
    for (const ir::Function& function : unit.functions) {
      if (function.has_source) defined_for[function.id].insert(unit.model);
    }
  }
  for (const ir::Unit& unit : units) {
    if (unit.coverage.empty()) continue;
    for (const ir::Function& function : unit.functions) {
      const auto models = defined_for.find(function.id);
      if (models == defined_for.end() || models->second.contains(unit.model)) continue;
      outcome.assumptions.push_back(fmt::format(
          "calls between OpenACC and OpenMP files, as to '{}', were not followed", function.name));
      return;
    }
  }
}

bool is_whole(const Linked& units) {
  const ir::Program program(units);
  const auto is_missing = [&](const ir::Function& function) {
    return function.origin == ir::Function::Origin::kProgram &&
           !program.function(function.id)->body;
  };
  return llvm::none_of(units, [&](const ir::Unit* unit) {
    return !unit->problems.empty() || llvm::any_of(unit->functions, is_missing);
  });
}

}  // namespace

void note_gaps(const Job& job, const std::vector<ir::Unit>& units, report::Sources& sources,
               report::Outcome& outcome) {
  note_unread_files(job, units, sources, outcome);
  note_mixed_models(units, outcome);
  if (outcome.directives.empty() && outcome.problems.empty() && job.sources.front().may_try_options)
    outcome.assumptions.emplace_back("no directive was found; if macros make them, see -D");
}

void abridge_problems(const std::vector<Linked>& programs, const report::Sources& sources,
                      std::vector<ir::Unit>& units) {
  std::set<const ir::Unit*> used;
  for (const Linked& program : programs) used.insert(program.begin(), program.end());
  std::set<ir::Id> with_directives;  // for either model
  for (const ir::Unit& unit : units) {
    if (!unit.coverage.empty()) with_directives.insert(unit.id);
  }
  for (ir::Unit& unit : units) {
    if (with_directives.contains(unit.id) || unit.problems.empty()) continue;
    if (!used.contains(&unit)) {
      unit.assumptions.push_back(
          fmt::format("did without {}, which has errors and no directive, and is in no program",
                      sources.display_path(unit.id)));
      unit.problems.clear();
    } else if (unit.problems.size() > 1) {
      unit.problems.resize(1);
      std::string& message = unit.problems.front().message;
      if (!message.ends_with("file not found")) message += "; there are more errors";
    }
  }
}

std::set<ir::Id> wholly_checked_files(const std::vector<Linked>& programs,
                                      const report::Outcome& outcome) {
  std::set<ir::Id> files;
  for (const Linked& program : llvm::make_filter_range(programs, is_whole)) {
    for (const ir::Unit* unit : program) {
      for (const auto& [file, path] : unit->files) files.insert(file);
    }
  }
  for (const ir::Coverage& directive : outcome.directives) {
    if (!directive.skipped_because.empty()) files.erase(directive.span.file);
  }
  return files;
}

}  // namespace ferry::driver
