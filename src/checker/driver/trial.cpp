#include "checker/driver/trial.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace ferry::driver {
namespace {

using ir::Span;
using report::Finding;
using report::Outcome;

constexpr std::string_view kRulesOnSections[] = {"missing-range", "partially-present",
                                                 "range-exceeds-allocation", "range-too-small"};

Span first_byte(const Span& span) {
  return {span.file, span.begin, span.begin + 1};
}

bool overlap(const Span& left, const Span& right) {
  return left.file == right.file && left.begin < right.end && right.begin < left.end;
}

// What the checker can no longer vouch for.
std::string what_was_lost(const Outcome& before, const Outcome& after) {
  if (after.problems.size() > before.problems.size()) {
    const auto is_new = [&](const ir::Problem& problem) {
      return llvm::count(llvm::map_range(after.problems, std::mem_fn(&ir::Problem::message)),
                         problem.message) >
             llvm::count(llvm::map_range(before.problems, std::mem_fn(&ir::Problem::message)),
                         problem.message);
    };
    return "the code would not parse: " + llvm::find_if(after.problems, is_new)->message;
  }
  const bool judges_less =
      after.accesses_judged * before.accesses < before.accesses_judged * after.accesses;
  const bool skips_more = after.directives.size() - after.analysed_directives() >
                          before.directives.size() - before.analysed_directives();
  return judges_less || skips_more ? "less of the program could be judged" : "";
}

}  // namespace

Tracked::Tracked(const Finding& finding)
    : rule_(finding.rule), message_(finding.message), places_{first_byte(finding.span)} {
  for (const report::Note& note : finding.notes) places_.push_back(first_byte(note.span));
}

void Tracked::follow(const EditMap& edits) {
  for (Span& place : places_) place = edits.moved(place);
}

bool Tracked::has_rule_and_place_of(const Finding& finding) const {
  return place().contains(first_byte(finding.span)) && rule_ == finding.rule;
}

bool Tracked::is(const Finding& finding) const {
  const auto has_place = [](const Span& place, const report::Note& note) {
    return place.contains(first_byte(note.span));
  };
  return has_rule_and_place_of(finding) && message_ == finding.message &&
         std::ranges::equal(llvm::drop_begin(places_), finding.notes, has_place);
}

Trial::Trial(const Checked& before, report::Sources& sources) : before_(before), sources_(sources) {
  for (const Finding& finding : before.outcome.findings) older_.emplace_back(finding);
  for (const Finding& finding : before.unasked) older_.emplace_back(finding);
}

void Trial::apply(const std::vector<std::pair<Index, const Finding*>>& fixes) {
  EditMap& round = rounds_.emplace_back();
  std::vector<std::pair<Index, report::Edit>> taken;
  for (const auto& [index, finding] : fixes) {
    if (!finding->fix) continue;
    const std::vector<report::Edit> edits = sources_.edits_of(*finding->fix);
    if (!round.add(edits)) continue;
    ++count_;
    attempts_[index].targets.emplace_back(*finding);
    attempts_[index].takes_away |= finding->fix->takes_away;
    for (const report::Edit& edit : edits) taken.emplace_back(index, edit);
  }
  round.apply_to(sources_);
  for (Tracked& finding : older_) finding.follow(round);
  for (Attempt& attempt : llvm::make_second_range(attempts_)) {
    for (Tracked& target : attempt.targets) target.follow(round);
    for (Span& text : attempt.written) text = round.moved(text);
  }
  for (const auto& [index, edit] : taken)
    attempts_[index].written.push_back(round.written_by(edit));
}

std::vector<Trial::Index> Trial::applied() const {
  const auto indices = llvm::make_first_range(attempts_);
  return {indices.begin(), indices.end()};
}

std::optional<Trial::Index> Trial::author_of(const Finding& finding) const {
  const bool is_about_section = llvm::is_contained(kRulesOnSections, finding.rule);
  const auto points_into = [&](const Span& text) {
    const auto is_there = [&](const Span& place) {
      return text.contains(first_byte(place)) || (is_about_section && overlap(text, place));
    };
    return is_there(finding.span) || llvm::any_of(finding.notes, [&](const report::Note& note) {
             return is_there(note.span);
           });
  };
  for (const auto& [index, attempt] : attempts_) {
    if (llvm::any_of(attempt.written, points_into)) return index;
  }
  return std::nullopt;
}

void Trial::blame(const Finding& finding, Verdict& verdict) const {
  const std::string fault = fmt::format("then {} [{}]", finding.message, finding.rule);
  std::optional<Index> author = author_of(finding);
  const auto takes_away = [](const auto& entry) { return entry.second.takes_away; };
  if (!author && llvm::any_of(attempts_, takes_away)) {
    if (attempts_.size() == 1) {
      author = attempts_.begin()->first;
    } else {
      verdict.common_fault = fault;
    }
  }
  if (!author) return;
  verdict.faults.try_emplace(*author, fault);
  verdict.caused.emplace_back(*author, &finding);
}

Trial::Verdict Trial::judge(const Checked& after) const {
  Verdict verdict{.common_fault = what_was_lost(before_.outcome, after.outcome)};
  if (!verdict.common_fault.empty()) return verdict;
  for (const Finding& finding :
       llvm::concat<const Finding>(after.outcome.findings, after.unasked)) {
    const auto is_it = [&](const Tracked& target) { return target.is(finding); };
    const auto failed = llvm::find_if(
        attempts_, [&](const auto& entry) { return llvm::any_of(entry.second.targets, is_it); });
    if (failed != attempts_.end()) {
      verdict.faults[failed->first] = "the finding would remain";
      continue;
    }
    const bool is_older = llvm::any_of(llvm::enumerate(older_), [&](const auto& old) {
      return old.value().has_rule_and_place_of(finding) && !attempts_.contains(old.index());
    });
    if (!is_older) blame(finding, verdict);
  }
  return verdict;
}

}  // namespace ferry::driver
