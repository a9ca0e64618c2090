#include "checker/driver/judgement.h"

#include <cereal/types/map.hpp>

#include "checker/work/bytes.h"

// These are in cereal's namespace so as not to clash with those that serve a unit.
namespace cereal {

void serialize(auto& archive, ferry::ir::Span& span) {
  archive(span.file, span.begin, span.end, span.in_macro);
}

void serialize(auto& archive, ferry::ir::Problem& problem) {
  archive(problem.span, problem.message, problem.costs_file);
}

void serialize(auto& archive, ferry::report::Note& note) {
  archive(note.span, note.message);
}

void serialize(auto& archive, ferry::report::Edit& edit) {
  archive(edit.span, edit.text);
}

void serialize(auto& archive, ferry::report::Fix& fix) {
  archive(fix.summary, fix.edits, fix.is_certain, fix.takes_away);
}

void serialize(auto& archive, ferry::rules::Candidate& candidate) {
  ferry::report::Finding& finding = candidate.finding;
  archive(finding.rule, finding.span, finding.message, finding.notes, finding.fix, candidate.causes,
          candidate.follows_from);
}

void serialize(auto& archive, ferry::report::Loss& loss) {
  archive(loss.kind, loss.span, loss.cause, loss.remedy, loss.is_gap, loss.objects, loss.accesses);
}

void serialize(auto& archive, ferry::evidence::Accounts& accounts) {
  archive(accounts.accesses, accounts.unjudged, accounts.judged_in_context, accounts.losses);
}

void serialize(auto& archive, ferry::report::Timeline::Step& step) {
  archive(step.act, step.span, step.is_present);
}

void serialize(auto& archive, ferry::report::Timeline& timeline) {
  archive(timeline.name, timeline.steps);
}

void serialize(auto& archive, ferry::driver::Judgement& judgement) {
  archive(judgement.verdict.accepted, judgement.verdict.acquitted, judgement.accounts,
          judgement.uncalled, judgement.problems, judgement.unreached, judgement.timelines,
          judgement.relies_on_compiler, judgement.followed, judgement.costly, judgement.spent.work,
          judgement.spent.seconds, judgement.spent.shortage);
}

}  // namespace cereal

namespace ferry::driver {
namespace {

void add_files(const rules::Candidate& candidate, std::set<ir::Id>& files) {
  const report::Finding& finding = candidate.finding;
  files.insert(finding.span.file);
  for (const report::Note& note : finding.notes) files.insert(note.span.file);
  for (const auto& [span, fault] : candidate.causes) files.insert(span.file);
  for (const auto& [span, fault] : candidate.follows_from) files.insert(span.file);
  if (!finding.fix) return;
  for (const report::Edit& edit : finding.fix->edits) files.insert(edit.span.file);
}

}  // namespace

std::set<ir::Id> files_quoted_by(const Judgement& judgement) {
  std::set<ir::Id> files;
  for (const rules::Candidate& candidate : judgement.verdict.accepted) add_files(candidate, files);
  for (const ir::Problem& problem : judgement.problems) files.insert(problem.span.file);
  for (const ir::Span& function : judgement.unreached) files.insert(function.file);
  for (const report::Timeline& timeline : judgement.timelines) {
    for (const report::Timeline::Step& step : timeline.steps) files.insert(step.span.file);
  }
  return files;
}

void move_places(Judgement& judgement, evidence::Move moved) {
  judgement.accounts.move_places(moved);
  judgement.uncalled.move_places(moved);
  for (const auto& [span, fault] : std::exchange(judgement.verdict.acquitted, {}))
    judgement.verdict.acquitted.emplace(moved(span), fault);
}

std::string serialize(const Judgement& judgement) {
  return work::to_bytes(judgement);
}

Judgement deserialize(const std::string& bytes) {
  Judgement judgement;
  work::from_bytes(bytes, judgement);
  return judgement;
}

}  // namespace ferry::driver
