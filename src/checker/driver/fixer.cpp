#include "checker/driver/fixer.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/choice/rule_choice.h"
#include "checker/driver/inspect.h"
#include "checker/frontend/files_read.h"

namespace ferry::driver {
namespace {

using report::Finding;

constexpr int kMostFollowUps = 4;
constexpr std::chrono::seconds kPatience{3};

std::vector<std::string> texts_of(const Finding& finding) {
  std::vector<std::string> texts;
  if (!finding.fix) return texts;
  for (const report::Edit& edit : finding.fix->edits) texts.push_back(edit.text);
  return texts;
}

std::uint64_t digest_of(const report::Sources& sources) {
  std::string all;
  for (const auto& [path, text] : sources.edited_files()) all += path + text;
  return frontend::digest_of(all);
}

}  // namespace

std::size_t Fixer::fix(report::Outcome& outcome) {
  began_ = last_shown_ = Clock::now();
  current_ = {std::move(outcome)};
  if (!candidates().empty()) current_.unasked = unasked_findings();
  seen_.insert(digest_of(sources_));
  for (auto fixes = candidates(); !fixes.empty() && has_time(); fixes = candidates())
    try_fixes(std::move(fixes));
  outcome = std::move(current_.outcome);
  for (Finding& finding : outcome.findings) explain(finding);
  return applied_;
}

bool Fixer::is_wanted(const Finding& finding) const {
  return finding.fix && (finding.fix->is_certain || takes_unsafe_);
}

const Fixer::Rejection* Fixer::rejection_of(const Finding& finding) const {
  const auto found = llvm::find_if(rejections_, [&](const Rejection& rejection) {
    return rejection.finding.is(finding) && rejection.texts == texts_of(finding);
  });
  return found == rejections_.end() ? nullptr : &*found;
}

std::vector<Fixer::Index> Fixer::candidates() const {
  std::vector<Index> indices;
  for (const auto& [index, finding] : llvm::enumerate(current_.outcome.findings)) {
    if (is_wanted(finding) && !rejection_of(finding)) indices.push_back(index);
  }
  return indices;
}

// A fix must not break a rule just because that is turned off.
std::vector<Finding> Fixer::unasked_findings() {
  const report::RuleSet usual = choice::chosen_rules({});
  if (std::ranges::includes(job_.rules, usual)) return {};
  Job thorough = job_;
  thorough.rules = usual;
  std::vector<Finding> findings = inspect(thorough, sources_).findings;
  std::erase_if(findings,
                [&](const Finding& finding) { return job_.rules.contains(finding.rule); });
  for (Finding& finding : findings) finding.fix.reset();
  return findings;
}

Checked Fixer::check() {
  if (const Clock::time_point now = Clock::now(); now > last_shown_ + kPatience) {
    last_shown_ = now;
    fmt::print(stderr, "ferry: checking fixes: {} applied, {} dropped, {} to try\n", applied_,
               rejections_.size(), candidates().size());
  }
  return {inspect(job_, sources_), unasked_findings()};
}

// Keeps the fixes, or rejects at least one. Where it is not clear which, halving the list finds it.
void Fixer::try_fixes(std::vector<Index> fixes) {
  const report::Sources before = sources_;
  Trial trial(current_, sources_);
  std::vector<std::pair<Index, const Finding*>> first_round;
  first_round.reserve(fixes.size());
  for (const Index index : fixes)
    first_round.emplace_back(index, &current_.outcome.findings[index]);
  trial.apply(first_round);
  Checked after = check();
  Trial::Verdict verdict = follow_up(trial, after);
  if (verdict.is_good() && !seen_.insert(digest_of(sources_)).second)
    verdict.common_fault = "it would undo another fix";
  if (verdict.is_good()) {
    for (const EditMap& round : trial.rounds()) {
      for (Rejection& rejection : rejections_) rejection.finding.follow(round);
    }
    applied_ += trial.count();
    current_ = std::move(after);
    return;
  }
  sources_ = before;
  fixes = trial.applied();
  if (!verdict.faults.empty()) {
    for (const auto& [index, fault] : verdict.faults) reject(index, fault);
  } else if (fixes.size() == 1) {
    reject(fixes.front(), verdict.common_fault);
  } else if (has_time()) {
    fixes.resize(fixes.size() / 2);
    try_fixes(std::move(fixes));
  }
}

// Some changes take several fixes: a member that is now mapped may need an update too.
Trial::Verdict Fixer::follow_up(Trial& trial, Checked& after) {
  Trial::Verdict verdict = trial.judge(after);
  for (int round = 0; round < kMostFollowUps && verdict.common_fault.empty(); ++round) {
    std::erase_if(verdict.caused, [&](const auto& entry) { return !is_wanted(*entry.second); });
    if (verdict.caused.empty() || !has_time()) break;
    trial.apply(verdict.caused);
    after = check();
    verdict = trial.judge(after);
  }
  return verdict;
}

void Fixer::reject(Index index, const std::string& reason) {
  const Finding& finding = current_.outcome.findings[index];
  rejections_.push_back({Tracked(finding), texts_of(finding), reason});
}

void Fixer::explain(Finding& finding) const {
  if (!finding.fix || !is_wanted(finding)) return;
  const Rejection* rejection = rejection_of(finding);
  if (!rejection) {
    finding.why_not_fixed = "there was no time left to try its fix; --fix-timeout allows more";
    return;
  }
  finding.why_not_fixed =
      fmt::format("the fix ({}) was not applied: {}", finding.fix->summary, rejection->reason);
  finding.fix.reset();
}

}  // namespace ferry::driver
