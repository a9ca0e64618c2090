#include "command/inspect.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/report/baseline.h"
#include "checker/report/suppressions.h"
#include "checker/rules/abandoned_directive.h"
#include "command/programs.h"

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
    std::set<report::Timeline> timelines;
    for (Judgement& judgement : judge_programs(units_, job_, sources_, progress_)) {
      judge.absorb(std::move(judgement.verdict));
      for (const ir::Problem& problem : judgement.problems) {
        if (not_analysed_.insert(problem.span).second) outcome_.problems.push_back(problem);
      }
      for (const report::Timeline& timeline : judgement.timelines) {
        if (timelines.insert(timeline).second) outcome_.timelines.push_back(timeline);
      }
    }
    outcome_.findings = judge.findings();
    if (job_.rules.contains(rules::kAbandonedDirective))
      llvm::append_range(outcome_.findings, rules::find_abandoned(units_, sources_));
  }

  // In any other file, a comment may be there for a finding that could not be made.
  std::set<ir::Id> wholly_checked_files() const {
    std::set<ir::Id> files;
    if (shares_memory_ || !not_analysed_.empty()) return files;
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
  std::set<ir::Span> not_analysed_;
  bool shares_memory_ = false;
};

}  // namespace

Outcome inspect(const Job& job, report::Sources& sources) {
  return Inspection(job, sources).run();
}

}  // namespace ferry::command
