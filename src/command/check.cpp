#include "command/check.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <future>
#include <iostream>

#include "checker/analysis/analyze.h"
#include "checker/frontend/frontend.h"
#include "checker/report/catalogue.h"
#include "checker/report/text.h"
#include "checker/rules/rules.h"
#include "command/exit_code.h"
#include "command/installation.h"

namespace ferry::command {
namespace {

// One fix can uncover another mistake, so fixing goes on until there is nothing left to do.
constexpr int kMostFixRounds = 64;

// The analysis recurses as deeply as the program's calls and statements nest.
constexpr unsigned kStackBytes = 1U << 30;

std::set<std::string, std::less<>> chosen_rules(const CheckOptions& options) {
  std::set<std::string, std::less<>> chosen;
  for (const report::Rule& rule : report::catalogue()) {
    if (rule.is_on_by_default()) chosen.emplace(rule.name);
  }
  for (const std::string& name : options.enabled_rules)
    chosen.emplace(report::find_rule(name).name);
  for (const std::string& name : options.disabled_rules)
    chosen.erase(std::string(report::find_rule(name).name));
  return chosen;
}

// A header's directives and errors come once from each file that includes it.
void take_stock(const std::vector<ir::Unit>& units, report::Outcome& outcome) {
  std::set<ir::Id> files;
  std::map<ir::Span, ir::Coverage> directives;
  std::set<std::pair<ir::Span, std::string>> problems;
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
  }
  outcome.files = files.size();
  llvm::append_range(outcome.directives, llvm::make_second_range(directives));
}

class Checker {
 public:
  explicit Checker(const CheckOptions& options)
      : options_(options),
        rules_(chosen_rules(options)),
        inputs_(project::find_sources({options.paths, options.build_dir, options.flags})) {}

  int run() {
    report::Outcome outcome = check_once();

    const int status_before_fixes = status_of(outcome);
    if (options_.diff) {
      report::print_summary(std::cerr, outcome, sources_);
      fix(outcome);
      sources_.print_diffs();
      const auto has_fix = [](const report::Finding& finding) { return finding.fix.has_value(); };
      if (!options_.unsafe_fixes && llvm::any_of(outcome.findings, has_fix))
        std::cerr << "ferry: note: add --unsafe-fixes to see the fixes that are not certain\n";
      return status_before_fixes;
    }
    if (options_.fix || options_.unsafe_fixes) {
      const std::size_t applied = fix(outcome);
      sources_.save();
      if (applied > 0)
        std::cout << "ferry: applied " << report::counted(applied, "fix", "fixes") << " to "
                  << report::counted(sources_.edited_files().size(), "file") << '\n';
    }
    report::print_findings(std::cout, outcome, sources_);
    report::print_summary(std::cout, outcome, sources_);
    return status_of(outcome);
  }

 private:
  static int status_of(const report::Outcome& outcome) {
    if (!outcome.findings.empty()) return kExitFindings;
    return outcome.is_complete() ? kExitClean : kExitFailed;
  }

  report::Outcome check_once() {
    const std::vector<ir::Unit> units = frontend::parse_all(
        inputs_, {private_dir() / "stand_ins", sources_.edited_files(),
                  std::chrono::seconds(options_.timeout_seconds),
                  llvm::hardware_concurrency(options_.jobs).compute_thread_count()});
    for (const ir::Unit& unit : units) sources_.add(unit.files);
    report::Outcome outcome;
    take_stock(units, outcome);
    rules::Judge judge(sources_, rules_);
    for (std::vector<const ir::Unit*>& members : ir::group_into_programs(units)) {
      const ir::Program program(std::move(members));
      for (const ir::Function* root :
           analysis::analyze(program, [&](analysis::Trace& trace) { judge.examine(trace); })) {
        outcome.problems.push_back(
            {root->span,
             "'" + root->name + "' and what it calls are too intricate to follow together"});
      }
    }
    outcome.findings = judge.findings();
    return outcome;
  }

  std::size_t fix(report::Outcome& outcome) {
    std::size_t applied = 0;
    for (int round = 0; round < kMostFixRounds; ++round) {
      std::vector<const report::Fix*> fixes;
      for (const report::Finding& finding : outcome.findings) {
        const bool is_wanted = finding.fix && (finding.fix->is_certain || options_.unsafe_fixes);
        if (is_wanted && !rejected_.contains(finding.fix->summary)) fixes.push_back(&*finding.fix);
      }
      if (fixes.empty()) break;
      seen_.insert(gist_of(outcome));
      applied += try_fixes(fixes, outcome);
    }
    return applied;
  }

  // Fixes stand only if the files still parse and the findings are not ones seen before. If they
  // do not, halving the list finds the one at fault.
  std::size_t try_fixes(std::vector<const report::Fix*> fixes, report::Outcome& outcome) {
    const report::Sources before = sources_;
    const std::size_t count = sources_.apply(fixes);
    report::Outcome after = check_once();
    if (after.problems.size() <= outcome.problems.size() && !seen_.contains(gist_of(after))) {
      outcome = std::move(after);
      return count;
    }
    sources_ = before;
    if (fixes.size() == 1) {
      rejected_.insert(fixes.front()->summary);
      return 0;
    }
    fixes.resize(fixes.size() / 2);
    return try_fixes(std::move(fixes), outcome);
  }

  static std::string gist_of(const report::Outcome& outcome) {
    std::string gist;
    for (const report::Finding& finding : outcome.findings) {
      gist += finding.message;
      for (const report::Note& note : finding.notes) gist += note.message;
    }
    return gist;
  }

  const CheckOptions& options_;
  std::set<std::string, std::less<>> rules_;
  std::vector<project::Source> inputs_;
  report::Sources sources_;
  std::set<std::string> seen_;
  std::set<std::string> rejected_;
};

}  // namespace

int check(const CheckOptions& options) {
  std::packaged_task<int()> task([&] { return Checker(options).run(); });
  llvm::thread(std::optional(kStackBytes), std::ref(task)).join();
  return task.get_future().get();
}

}  // namespace ferry::command
