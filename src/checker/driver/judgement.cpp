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

std::set<ir::Id> files_named_by(const Judgement& judgement) {
  std::set<ir::Id> files;
  for (const rules::Candidate& candidate : judgement.verdict.accepted) add_files(candidate, files);
  for (const auto& [span, fault] : judgement.verdict.acquitted) files.insert(span.file);
  for (const ir::Problem& problem : judgement.problems) files.insert(problem.span.file);
  for (const ir::Span& function : judgement.unreached) files.insert(function.file);
  for (const auto& [cause, loss] : judgement.accounts.losses) files.insert(loss.span.file);
  for (const report::Timeline& timeline : judgement.timelines) {
    for (const report::Timeline::Step& step : timeline.steps) files.insert(step.span.file);
  }
  return files;
}

std::string serialize(const Judgement& judgement) {
  const auto& [verdict, accounts, problems, unreached, timelines, quoted_text, relies] = judgement;
  return work::to_bytes(verdict.accepted, verdict.acquitted, accounts, problems, unreached,
                        timelines, quoted_text, relies);
}

Judgement deserialize(const std::string& bytes) {
  Judgement judgement;
  auto& [verdict, accounts, problems, unreached, timelines, quoted_text, relies] = judgement;
  work::from_bytes(bytes, verdict.accepted, verdict.acquitted, accounts, problems, unreached,
                   timelines, quoted_text, relies);
  return judgement;
}

}  // namespace ferry::driver
