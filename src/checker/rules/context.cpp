#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

constexpr std::size_t kMostCallsTold = 4;

}  // namespace

Draft& Draft::note(const ir::Span& span, std::string message) {
  std::vector<report::Note>& notes = candidate_.finding.notes;
  if (llvm::none_of(notes, [&](const report::Note& old) {
        return old.span == span && old.message == message;
      })) {
    notes.push_back({span, std::move(message)});
  }
  return *this;
}

Draft& Draft::note(const Site& site, std::string message) {
  return note(context_.user_span(site), std::move(message)).note_calls(site);
}

Draft& Draft::note_calls(const Site& site) {
  std::size_t told = 0;
  for (const Step* step = site.step; step && told < kMostCallsTold; step = step->outer) {
    const ir::Function* callee = callee_of(*step, context_.trace.program);
    if (!callee || callee->origin != ir::Function::Origin::kProgram) continue;
    if (!calls_told_.insert(step).second) break;
    note(step->node->span, fmt::format("  in this call to '{}'", callee->name));
    ++told;
  }
  return *this;
}

Draft& Draft::note_storage(ObjectId id) {
  const Object& object = context_.trace.objects[id];
  if (object.kind == Object::Kind::kHeap)
    return note(context_.user_span(object.made_at), "the data is allocated here");
  if (!object.variable || !object.made_at.span || object.variable->name.empty()) return *this;
  return note(object.made_at.span, fmt::format("'{}' is declared here", object.variable->name));
}

Draft& Draft::note_mapping(const Clause& clause) {
  if (!clause) return *this;
  const Site site{clause.item->span, clause.execution->site.step};
  return note(site, fmt::format("'{}' is {}mapped here", context_.text(clause),
                                clause.item->implicit ? "implicitly " : ""));
}

Draft& Draft::note_short(const Transferred& transfer) {
  return note(transfer.clause.item->span,
              fmt::format("this copies only '{}'", context_.text(transfer.clause)));
}

Draft& Draft::note_spared(const Mark& mark) {
  return mark.is_spared ? note(ir::Span{}, "only some of the paths between the two copy it across")
                        : *this;
}

Draft& Draft::blame(const Cause& cause) {
  candidate_.causes.push_back(cause);
  return *this;
}

Draft& Draft::follows_from(const Cause& cause) {
  candidate_.follows_from.push_back(cause);
  return *this;
}

Context::Context(Trace& trace, const report::Sources& sources, const std::set<Cause>& blamed,
                 std::set<Cause>& acquitted)
    : Evidence(trace, sources), blamed_(blamed), acquitted_(acquitted) {}

std::optional<Draft> Context::report(const Cause& cause, const Site& site, std::string message) {
  if (blamed_.contains(cause) ||
      !blamed_in_trace_.emplace(cause.first, cause.second + std::string(rule_)).second)
    return std::nullopt;
  return Draft(*this, candidates_.emplace_back(
                          report::Finding{std::string(rule_), user_span(site), std::move(message)},
                          site.time, std::vector{cause}));
}

std::optional<Draft> Context::report(const Cause& cause, const Clause& clause,
                                     std::string message) {
  return report(cause, Site{clause.item->span, clause.execution->site.step, time_of(clause)},
                std::move(message));
}

Cause Context::absence_of(ObjectId id, const ir::Span& fallback) const {
  // One allocation function makes many arrays, and the outermost call tells them apart.
  const Site& made_at = trace.objects[id].made_at;
  std::string context = "absent";
  for (const Step* step = made_at.step; step; step = step->outer) {
    if (step->node->op == ir::Op::kCall) context += fmt::format(" {}", step->node->span.begin);
  }
  return {made_at.span ? made_at.span : fallback, context};
}

}  // namespace ferry::rules
