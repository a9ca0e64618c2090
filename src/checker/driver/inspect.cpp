#include "checker/driver/inspect.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gnu/lib-names.h>
#include <llvm/ADT/STLExtras.h>

#include <iostream>

#include "checker/driver/causes.h"
#include "checker/driver/configurations.h"
#include "checker/driver/gaps.h"
#include "checker/ir/print.h"
#include "checker/project/programs.h"
#include "checker/report/baseline.h"
#include "checker/report/suppressions.h"
#include "checker/rules/abandoned_directive.h"

namespace ferry::driver {
namespace {

using report::Outcome;

// A header's directives and errors come once from each file that includes it.
void take_stock(const std::vector<const ir::Unit*>& units, Outcome& outcome) {
  std::map<ir::Span, ir::Coverage> directives;
  std::set<std::pair<ir::Span, std::string>> problems;
  std::set<std::string> assumptions;
  std::set<ir::Id> files;
  for (const ir::Unit* unit : units) {
    files.insert(unit->id);
    for (const ir::Coverage& directive : unit->coverage) {
      ir::Coverage& known = directives.try_emplace(directive.span, directive).first->second;
      if (known.is_dead || directive.skipped_because.empty()) known = directive;
    }
    for (const ir::Problem& problem : unit->problems) {
      if (problems.emplace(problem.span, problem.message).second)
        outcome.problems.push_back(problem);
    }
    assumptions.insert(unit->assumptions.begin(), unit->assumptions.end());
  }
  outcome.files = files.size();
  llvm::append_range(outcome.directives, llvm::make_second_range(directives));
  llvm::append_range(outcome.assumptions, assumptions);
}

// Programs declare some of its functions themselves, as they do `sched_getcpu`.
bool is_in_c_library(const ir::Function& function) {
  static void* const library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return library && !function.has_source && function.id == ir::id_of(function.name) &&
         dlsym(library, function.name.c_str());
}

// Says what is known of a function whose body is missing.
void bound_effects(ir::Function& function, const ir::Unit& unit, const Job& job) {
  if (function.body || function.origin != ir::Function::Origin::kProgram) return;
  const auto lists_it = [&](const settings::Settings& layer) {
    return settings::is_library_function(layer, function.name);
  };
  if (llvm::any_of(job.layers, lists_it) || is_in_c_library(function))
    function.origin = ir::Function::Origin::kLibrary;
  function.maps_nothing =
      function.has_source && llvm::none_of(unit.coverage, [&](const ir::Coverage& directive) {
        return function.declaration.contains(directive.span);
      });
}

void put_down_to(const Variant& variant, Judgement& judgement) {
  for (rules::Candidate& candidate : judgement.verdict.accepted)
    candidate.finding.notes.push_back({{}, "this is when it is built with " + variant.flags});
  if (variant.adds_call) return;
  // It is checked alone by design, and the assumptions say so.
  for (evidence::Accounts* accounts : {&judgement.accounts, &judgement.uncalled}) {
    for (auto& [cause, loss] : accounts->losses) loss.is_gap = false;
    if (variant.is_alone) accounts->unjudged.clear();
  }
}

// The summary line counts all accesses. This gives the share without those that no run can make.
void note_uncalled_code(const evidence::Accounts& called, Outcome& outcome) {
  const std::size_t accesses = called.accesses.size();
  const std::size_t judged = called.count_judged();
  if (accesses == 0 || accesses == outcome.accesses || outcome.accesses_judged == outcome.accesses)
    return;
  const std::size_t others = outcome.accesses - accesses;
  outcome.assumptions.push_back(fmt::format(
      "{} {} in code that no main program here calls; without that code, judged {} of {} ({}%)",
      report::counted(others, "kernel access", "kernel accesses"), others == 1 ? "is" : "are",
      judged, accesses, 100 * judged / accesses));
}

class Inspection {
 public:
  Inspection(const Job& job, report::Sources& sources) : job_(job), sources_(sources) {}

  Outcome run() {
    parse();
    programs_ = project::link_programs(units_);
    variants_ = link_variants(others_, programs_, sources_);
    abridge_problems(programs_, sources_, units_);
    std::vector<const ir::Unit*> all_units;
    all_units.reserve(units_.size() + others_.size());
    for (const ir::Unit& unit : units_) all_units.push_back(&unit);
    for (const Configuration& other : others_) all_units.push_back(&other.unit);
    take_stock(all_units, outcome_);
    sum_up(units_, outcome_);
    note_choices();
    note_gaps(job_, units_, sources_, outcome_);
    analyse();
    suppress();
    std::erase_if(outcome_.findings, [&](const report::Finding& finding) {
      return job_.is_excluded(sources_.path(finding.span.file));
    });
    for (report::Finding& finding : outcome_.findings) finding.function = function_at(finding.span);
    if (!job_.baseline.empty())
      report::apply_baseline(job_.baseline, job_.rules, outcome_, sources_);
    return std::move(outcome_);
  }

  std::vector<ir::Unit> read() {
    parse();
    return std::move(units_);
  }

 private:
  void parse() {
    const frontend::ScratchDir scratch(job_.sources);
    frontend::Options options = job_.parsing;
    options.scratch_dir = scratch.path();
    options.edited_files = sources_.edited_files();
    options.on_progress = [&](std::size_t done, std::size_t all) {
      progress_.show("parsed file", done, all);
    };
    units_ = frontend::parse_all(job_.sources, options);
    for (const auto& [source, unit] : llvm::zip(job_.sources, units_)) adopt(source, unit);
    others_ = other_configurations(job_, units_, options, sources_);
    for (Configuration& other : others_) adopt(other.source, other.unit);
  }

  // Tells the unit how it is built.
  void adopt(const project::Source& source, ir::Unit& unit) {
    sources_.add(unit.files);
    if (job_.dumps_ir) ir::print(std::cerr, unit);
    adopt_memory(source, unit);
    adopt_compiler(source, unit);
    unit.has_command = source.has_command;
    llvm::append_range(unit.assumptions, source.assumptions);
    for (ir::Function& function : unit.functions) bound_effects(function, unit, job_);
  }

  void adopt_memory(const project::Source& source, ir::Unit& unit) {
    using Sharing = project::Offloading::Sharing;
    const project::Offloading& build = source.offloading;
    const bool is_required = unit.shares_memory && !build.ignores_requires;
    Sharing sharing = is_required ? Sharing::kEverything : build.sharing;
    if (job_.memory != "auto") {
      sharing = job_.memory == "shared" ? Sharing::kEverything : Sharing::kNothing;
    } else if (sharing != Sharing::kNothing) {
      const std::string file = source.build_file.empty() ? "" : " in " + source.build_file;
      sharing_reasons_.insert(is_required ? "a 'requires' directive" : build.shared_by + file);
      if (sharing == Sharing::kHeap)
        unit.assumptions.emplace_back("managed memory is only the heap, so other data was checked");
    }
    unit.shares_memory = sharing == Sharing::kEverything;
    unit.shares_heap = sharing == Sharing::kHeap;
    shares_memory_ |= sharing != Sharing::kNothing;
  }

  void adopt_compiler(const project::Source& source, ir::Unit& unit) const {
    const bool is_set = job_.compiler != ir::Compiler::kAny;
    unit.compiler = is_set ? job_.compiler : source.compiler;
    const bool is_nvidia_openacc =
        is_set ? unit.compiler == ir::Compiler::kNvhpc && unit.model == ir::Model::kOpenAcc
               : source.infers_mappings;
    unit.infers_mappings = is_nvidia_openacc && job_.memory == "auto";
    if (is_set || unit.compiler == ir::Compiler::kAny) return;
    unit.assumptions.push_back(
        fmt::format("took --compiler {} from the build",
                    ir::kCompilerNames.at(static_cast<std::size_t>(unit.compiler) - 1)));
  }

  void note_choices() {
    for (const std::string& reason : sharing_reasons_) {
      outcome_.assumptions.push_back("mappings were not checked where " + reason +
                                     " makes memory shared; --memory separate checks them");
    }
    std::map<std::string, std::set<ir::Id>> files_by_flags;
    std::set<std::string> wholes;
    for (const Variant& variant : variants_) {
      const ir::Id file = variant.units.front()->id;
      if (variant.is_alone) {
        files_by_flags[variant.flags].insert(file);
      } else {
        wholes.insert(fmt::format("also checked the program of {} with {}",
                                  sources_.display_path(file), variant.flags));
      }
    }
    llvm::append_range(outcome_.assumptions, wholes);
    for (const auto& [flags, files] : files_by_flags) {
      outcome_.assumptions.push_back(fmt::format("also checked {} alone, with {}",
                                                 files.size() == 1
                                                     ? sources_.display_path(*files.begin())
                                                     : report::counted(files.size(), "file"),
                                                 flags));
    }
  }

  std::vector<Judgement> judge_all() {
    std::vector<Linked> linked = programs_;
    for (const Variant& variant : variants_) linked.push_back(variant.units);
    auto by_program = judge_programs(linked, job_, sources_, progress_);
    for (const auto& [variant, judgements] :
         llvm::zip(variants_, llvm::drop_begin(by_program, programs_.size()))) {
      for (Judgement& judgement : judgements) put_down_to(variant, judgement);
    }
    std::vector<Judgement> all;
    for (std::vector<Judgement>& judgements : by_program)
      std::ranges::move(judgements, std::back_inserter(all));
    return all;
  }

  void analyse() {
    std::vector<Judgement> judgements = judge_all();
    rules::Judge judge(sources_, job_.rules);
    std::set<report::Timeline> timelines;
    for (Judgement& judgement : judgements) {
      judge.absorb(std::move(judgement.verdict));
      for (const ir::Problem& problem : judgement.problems) {
        if (not_analysed_.insert(problem.span).second) outcome_.problems.push_back(problem);
      }
      for (const report::Timeline& timeline : judgement.timelines) {
        if (timelines.insert(timeline).second) outcome_.timelines.push_back(timeline);
      }
    }
    if (llvm::any_of(judgements, std::mem_fn(&Judgement::relies_on_compiler))) {
      outcome_.assumptions.emplace_back(
          "took NVIDIA's compiler to work out sections and reductions that no clause gives; "
          "--memory separate reports them");
    }
    settle_accounts(judgements);
    outcome_.findings = judge.findings();
    if (job_.rules.contains(rules::kAbandonedDirective))
      llvm::append_range(outcome_.findings, rules::find_abandoned(units_, sources_));
  }

  void settle_accounts(std::vector<Judgement>& judgements) {
    evidence::Accounts accounts;
    evidence::Accounts called;
    for (Judgement& judgement : judgements) {
      called.absorb(judgement.accounts);
      accounts.absorb(std::move(judgement.accounts));
      accounts.absorb(std::move(judgement.uncalled));
      for (ir::Coverage& directive : outcome_.directives) {
        const auto holds_it = [&](const ir::Span& function) {
          return function.contains(directive.span);
        };
        if (directive.skipped_because.empty() && llvm::any_of(judgement.unreached, holds_it))
          directive.skipped_because = "the analysis did not get there";
      }
    }
    outcome_.accesses = accounts.accesses.size();
    outcome_.accesses_judged = accounts.count_judged();
    outcome_.losses = accounts.causes();
    note_uncalled_code(called, outcome_);
  }

  std::string function_at(const ir::Span& span) const {
    for (const ir::Unit& unit : units_) {
      if (!unit.files.contains(span.file)) continue;
      for (const ir::Function& function : unit.functions) {
        if (function.has_source && function.declaration.contains(span)) return function.name;
      }
    }
    return {};
  }

  void suppress() {
    report::Suppressions comments(sources_);
    outcome_.suppressed = std::erase_if(
        outcome_.findings, [&](const report::Finding& finding) { return comments.hides(finding); });
    // In any other file, a comment or a baseline may be there for a finding that could not be made.
    if (!shares_memory_ && not_analysed_.empty() &&
        llvm::none_of(outcome_.losses, std::mem_fn(&report::Loss::is_gap)))
      outcome_.wholly_checked = wholly_checked_files(programs_, outcome_);
    if (job_.rules.contains(report::kUnusedSuppression)) {
      for (const ir::Id file : outcome_.wholly_checked)
        llvm::append_range(outcome_.findings, comments.unused(file, job_.rules));
    }
    report::sort_by_place(outcome_.findings, sources_);
  }

  const Job& job_;
  report::Sources& sources_;
  Progress progress_;
  std::vector<ir::Unit> units_;
  std::vector<Configuration> others_;
  std::vector<Linked> programs_;
  std::vector<Variant> variants_;
  Outcome outcome_;
  std::set<std::string> sharing_reasons_;
  std::set<ir::Span> not_analysed_;
  bool shares_memory_ = false;
};

}  // namespace

Outcome inspect(const Job& job, report::Sources& sources) {
  return Inspection(job, sources).run();
}

std::vector<ir::Unit> read_units(const Job& job, report::Sources& sources) {
  return Inspection(job, sources).read();
}

}  // namespace ferry::driver
