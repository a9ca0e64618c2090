#include "checker/driver/mapper.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/driver/inspect.h"
#include "checker/project/programs.h"

namespace ferry::driver {
namespace {

using placement::Editor;
using placement::Functions;

// Each round but the last makes room for lines, or declares globals.
constexpr int kMostRounds = 8;

// What is wrong in a kernel's own code was wrong with shared memory too, and `ferry check` tells of it.
bool is_about_mappings(const report::Finding& finding) {
  return !llvm::is_contained(
      {"needless-transfer", "unused-suppression", "missing-private", "uninitialized-private",
       "device-recursion", "abandoned-directive", "uninitialized-on-device"},
      finding.rule);
}

// A function that nothing calls is left as it is.
bool is_in_dead_code(const ir::Span& span, const Functions& reached, const ir::Program& program) {
  const auto holds_it = [&](const ir::Function& function) {
    return function.has_source && function.declaration.contains(span);
  };
  return llvm::none_of(llvm::make_pointee_range(reached), holds_it) &&
         llvm::any_of(program.units(), [&](const ir::Unit* unit) {
           return llvm::any_of(unit->functions, holds_it);
         });
}

}  // namespace

Mapper::Mapper(Job& job, report::Sources& sources) : job_(job), sources_(sources) {
  job.memory = "separate";
  job.baseline.clear();
  for (project::Source& source : job.sources) {
    source.may_try_options = false;
    source.other_flags.clear();
  }
}

void Mapper::refuse(const ir::Span& span, const std::string& reason) {
  const std::string error =
      fmt::format("{}: error: {}", span ? report::place(span, sources_) : "ferry", reason);
  if (!llvm::is_contained(errors, error)) errors.push_back(error);
}

// A function that nothing calls may be lost, as long as its file is not.
bool Mapper::is_read_whole(const ir::Program& program, const Functions& reached) {
  const std::size_t old_errors = errors.size();
  for (const ir::Unit* unit : program.units()) {
    for (const ir::Problem& problem : unit->problems) {
      const auto holds_it = [&](const ir::Function* function) {
        return !function->body && function->declaration.contains(problem.span);
      };
      if (problem.costs_file || llvm::any_of(reached, holds_it))
        refuse(problem.span, "this could not be read: " + problem.message);
    }
    for (const ir::Coverage& directive : unit->coverage) {
      const auto holds_it = [&](const ir::Function* function) {
        return function->declaration.contains(directive.span);
      };
      if (!directive.is_dead && !directive.skipped_because.empty() &&
          llvm::any_of(reached, holds_it))
        refuse(directive.span, "this directive could not be read: " + directive.skipped_because);
    }
  }
  return errors.size() == old_errors;
}

void Mapper::refuse_without_entry() {
  for (const ir::Unit& unit : *units_) {
    for (const ir::Problem& problem : unit.problems)
      refuse(problem.span, "this could not be read: " + problem.message);
  }
  if (errors.empty())
    refuse({},
           "none of the files has a main program, so the callers of their functions are not known");
}

void Mapper::edit(const Round& round, bool needs_kernels) {
  if (!errors.empty()) return;
  if (!units_) units_ = read_units(job_, sources_);
  std::map<ir::Id, std::vector<report::Edit>> by_file;
  bool has_entry = false;
  for (const std::vector<const ir::Unit*>& units : project::link_programs(*units_)) {
    const ir::Program program(units);
    if (!program.entry()) continue;
    has_entry = true;
    summaries::CallGraph calls(program);
    const Functions reached = placement::called_from(*program.entry(), calls);
    if (!is_read_whole(program, reached) ||
        (needs_kernels && llvm::none_of(reached, placement::has_kernels)))
      continue;
    Editor editor(sources_, program);
    round(reached, editor);
    for (const placement::Refusal& refusal : editor.refusals) refuse(refusal.span, refusal.reason);
    std::map<ir::Id, std::vector<report::Edit>> own;
    for (const ir::Function* function : reached) {
      if (function->body) own[function->declaration.file];
    }
    for (const report::Edit& edit : editor.edits()) own[edit.span.file].push_back(edit);
    for (const auto& [file, edits] : own) {
      if (by_file.try_emplace(file, edits).first->second != edits)
        refuse({file},
               "two programs need different directives in this file; name the files of one");
    }
  }
  if (!has_entry) refuse_without_entry();
  if (!errors.empty()) return;
  const std::map<std::string, std::string> old = sources_.edited_files();
  for (auto& [file, edits] : by_file)
    sources_.apply(sources_.edits_of({.edits = std::move(edits)}));
  if (old != sources_.edited_files()) units_.reset();
}

void Mapper::use_model(ir::Model model) {
  std::set<std::string> seen;
  std::erase_if(job_.sources,
                [&](const project::Source& source) { return !seen.insert(source.path).second; });
  for (project::Source& source : job_.sources) source.model = model;
  units_.reset();
}

bool Mapper::offload(ir::Model model) {
  use_model(ir::Model::kOpenMp);
  edit(
      [&](const Functions&, Editor& editor) {
        for (const report::Note& note : placement::offload(model, editor))
          offload_notes_.push_back(
              fmt::format("{}: note: {}", report::place(note.span, sources_), note.message));
      },
      false);
  use_model(model);
  return errors.empty();
}

void Mapper::plan(const Functions& reached, Editor& editor, bool& is_final) {
  try {
    placement::PointsTo pointers(editor.program);
    const std::unique_ptr<placement::Flow> flow = placement::follow(pointers);
    const auto fits = [&](const placement::Position& position) { return editor.fits(position); };
    const placement::Plan plan(*flow, sources_, fits, sections_);
    editor.refusals.insert(plan.refusals.begin(), plan.refusals.end());
    if (!plan.refusals.empty()) return;
    if (!plan.globals_to_declare.empty()) {
      is_final = false;
      return placement::declare_globals(reached, plan.globals_to_declare, editor);
    }
    placement::declare_routines(reached, editor);
    placement::write(plan, editor);
    for (const placement::Kernel& kernel : flow->kernels) models_.insert(kernel.directive->model);
    is_final &= !editor.only_makes_room();
    const placement::Account own = placement::account_for(plan, editor);
    llvm::append_range(account.arrays, own.arrays);
    llvm::append_range(account.notes, own.notes);
    account.uses_library |= own.uses_library;
    account.is_fortran |= own.is_fortran;
  } catch (const placement::Refusal& refusal) {
    editor.refusals.insert(refusal);
  }
}

// The checker cannot always tell that an update which is skipped had nothing to move. The result
// has to satisfy it all the same, so then such sections give way to whole arrays.
bool Mapper::map() {
  rewrite();
  if (errors.empty() && !findings.empty()) {
    findings.clear();
    sections_ = placement::GuardedSections::kAvoided;
    rewrite();
  }
  if (!findings.empty())
    refuse({}, "ferry check finds the above in the program as it would have been written");
  return errors.empty();
}

void Mapper::rewrite() {
  edit([](const Functions& reached, Editor& editor) {
    placement::strip(reached, editor);
    placement::declare_globals(reached, {}, editor);
    placement::save_main_frame(editor);
  });
  for (int round = 1; errors.empty(); ++round) {
    bool is_final = true;
    account = {.notes = offload_notes_};
    edit([&](const Functions& reached, Editor& editor) { plan(reached, editor, is_final); });
    if (is_final) break;
    edit(placement::strip);
    if (round == kMostRounds) refuse({}, "the lines that the program needs do not fit its layout");
  }
  if (errors.empty() && !account.arrays.empty()) check();
}

// The checker follows the program in another way, so it is a second opinion.
void Mapper::check() {
  // A file that is also read for the other model has no kernels there.
  std::set<std::string> with_kernels;
  for (const project::Source& source : job_.sources) {
    if (models_.contains(source.model)) with_kernels.insert(source.path);
  }
  std::erase_if(job_.sources, [&](const project::Source& source) {
    return !models_.contains(source.model) && with_kernels.contains(source.path);
  });
  report::Outcome outcome = inspect(job_, sources_);
  std::erase_if(outcome.findings, std::not_fn(is_about_mappings));
  const bool is_all_read =
      outcome.problems.empty() && outcome.analysed_directives() == outcome.directives.size();
  if (outcome.findings.empty() && is_all_read) return;
  edit([&](const Functions& reached, Editor& editor) {
    llvm::copy_if(outcome.findings, std::back_inserter(findings),
                  [&](const report::Finding& finding) {
                    const auto is_dead = [&](const report::Note& note) {
                      return is_in_dead_code(note.span, reached, editor.program);
                    };
                    return !is_dead({finding.span}) && llvm::none_of(finding.notes, is_dead);
                  });
  });
  if (!errors.empty()) refuse({}, "the above is in the program as it would have been written");
}

}  // namespace ferry::driver
