#include "command/inspect.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/analyze.h"
#include "checker/project/programs.h"
#include "checker/report/baseline.h"
#include "checker/report/suppressions.h"
#include "checker/rules/abandoned_directive.h"
#include "checker/rules/rules.h"
#include "checker/rules/timelines.h"
#include "command/progress.h"

namespace ferry::command {
namespace {

using report::Outcome;

// A header's directives and errors come once from each file that includes it.
void take_stock(const std::vector<ir::Unit>& units, Outcome& outcome) {
  std::set<ir::Id> files;
  std::map<ir::Span, ir::Coverage> directives;
  std::set<std::pair<ir::Span, std::string>> problems;
  std::set<std::string> assumptions;
  for (const ir::Unit& unit : units) {
    files.insert(unit.id);
    for (const ir::Coverage& directive : unit.coverage) {
      ir::Coverage& known = directives.try_emplace(directive.span, directive).first->second;
      if (known.is_dead || directive.skipped_because.empty()) known = directive;
    }
    for (const ir::Problem& problem : unit.problems) {
      if (problems.emplace(problem.span, problem.message).second)
        outcome.problems.push_back(problem);
    }
    assumptions.insert(unit.assumptions.begin(), unit.assumptions.end());
  }
  outcome.files = files.size();
  llvm::append_range(outcome.directives, llvm::make_second_range(directives));
  llvm::append_range(outcome.assumptions, assumptions);
}

class Inspection {
 public:
  Inspection(const Job& job, report::Sources& sources) : job_(job), sources_(sources) {}

  Outcome run() {
    parse();
    take_stock(units_, outcome_);
    settle_memory();
    analyse();
    suppress();
    std::erase_if(outcome_.findings, [&](const report::Finding& finding) {
      return job_.is_excluded(sources_.path(finding.span.file));
    });
    if (!job_.baseline.empty()) report::apply_baseline(job_.baseline, outcome_, sources_);
    return std::move(outcome_);
  }

 private:
  void parse() {
    frontend::Options options = job_.parsing;
    options.edited_files = sources_.edited_files();
    options.on_progress = [&](std::size_t done, std::size_t all) {
      progress_.show("parsed file", done, all);
    };
    units_ = frontend::parse_all(job_.sources, options);
    for (const ir::Unit& unit : units_) sources_.add(unit.files);
  }

  void settle_memory() {
    std::set<std::string> reasons;
    for (const auto& [source, unit] : llvm::zip(job_.sources, units_)) {
      std::string reason = unit.shares_memory ? "a 'requires' directive" : source.shared_memory_by;
      if (job_.memory != "auto") reason.clear();
      unit.shares_memory = !reason.empty() || job_.memory == "shared";
      shares_memory_ |= unit.shares_memory;
      if (!reason.empty()) reasons.insert(reason);
    }
    for (const std::string& reason : reasons) {
      outcome_.assumptions.push_back("mappings were not checked where " + reason +
                                     " makes memory shared; --memory separate checks them");
    }
  }

  void analyse() {
    rules::Judge judge(sources_, job_.rules);
    std::vector<std::vector<const ir::Unit*>> programs = project::link_programs(units_);
    for (auto [index, members] : llvm::enumerate(programs)) {
      progress_.show("analysing program", index + 1, programs.size());
      const ir::Program program(std::move(members));
      const ir::Function* last_root = nullptr;
      const auto examine = [&](analysis::Trace& trace) {
        judge.examine(trace);
        // A root's later traces are variations on its first.
        if (std::exchange(last_root, &trace.root) != &trace.root) keep_timelines(trace);
      };
      for (const ir::Function* root : analysis::analyze(program, examine)) give_up_on(*root);
    }
    outcome_.findings = judge.findings();
    if (job_.rules.contains(rules::kAbandonedDirective))
      llvm::append_range(outcome_.findings, rules::find_abandoned(units_, sources_));
  }

  void give_up_on(const ir::Function& root) {
    if (!too_intricate_.insert(root.span).second) return;
    outcome_.problems.push_back(
        {root.span, "'" + root.name + "' and what it calls are too intricate to follow together"});
  }

  void keep_timelines(analysis::Trace& trace) {
    if (!job_.wants_timelines) return;
    for (const report::Timeline& timeline : rules::timelines(trace, sources_)) {
      if (timelines_.insert(timeline).second) outcome_.timelines.push_back(timeline);
    }
  }

  // In any other file, a comment may be there for a finding that could not be made.
  std::set<ir::Id> wholly_checked_files() const {
    std::set<ir::Id> files;
    if (shares_memory_ || !too_intricate_.empty()) return files;
    for (const ir::Unit& unit : units_) {
      for (const auto& [file, path] : unit.files) files.insert(file);
    }
    for (const ir::Problem& problem : outcome_.problems) files.erase(problem.span.file);
    for (const ir::Coverage& directive : outcome_.directives) {
      if (!directive.skipped_because.empty()) files.erase(directive.span.file);
    }
    return files;
  }

  void suppress() {
    report::Suppressions comments(sources_);
    outcome_.suppressed = std::erase_if(
        outcome_.findings, [&](const report::Finding& finding) { return comments.hides(finding); });
    if (job_.rules.contains(report::kUnusedSuppression)) {
      for (const ir::Id file : wholly_checked_files())
        llvm::append_range(outcome_.findings, comments.unused(file, job_.rules));
    }
    report::sort_by_place(outcome_.findings, sources_);
  }

  const Job& job_;
  report::Sources& sources_;
  Progress progress_;
  std::vector<ir::Unit> units_;
  Outcome outcome_;
  std::set<report::Timeline> timelines_;
  std::set<ir::Span> too_intricate_;
  bool shares_memory_ = false;
};

}  // namespace

Outcome inspect(const Job& job, report::Sources& sources) {
  return Inspection(job, sources).run();
}

}  // namespace ferry::command
