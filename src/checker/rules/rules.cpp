#include "checker/rules/rules.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/report/catalogue.h"
#include "checker/rules/context.h"

namespace ferry::rules {

// The rule `some-name` is the function check_some_name, in some_name.cpp.
#define FERRY_RULE(identifier, name) void check_##identifier(Context& context);
#include "rule_list.inc"
#undef FERRY_RULE

namespace {

constexpr std::pair<std::string_view, void (*)(Context&)> kChecks[] = {
#define FERRY_RULE(identifier, name) {name, check_##identifier},
#include "rule_list.inc"
#undef FERRY_RULE
};

}  // namespace

void Judge::examine(analysis::Trace& trace) {
  Context context(trace, sources_, blamed_, acquitted_);
  for (const auto& [name, check] : kChecks) {
    const bool applies =
        !trace.program.shares_memory() || report::find_rule(name).applies_to_shared_memory();
    if (!enabled_.contains(name) || !applies) continue;
    context.begin_rule(name);
    check(context);
  }
  // What goes wrong first is the cause of what follows.
  std::vector<Candidate> candidates = context.take_candidates();
  std::ranges::stable_sort(candidates, {}, &Candidate::time);
  for (Candidate& candidate : candidates) {
    if (!trace.root.is_entry && trace.program.entry()) {
      candidate.finding.notes.push_back(
          {{},
           fmt::format("this is if '{}' is called; no call of it was followed", trace.root.name)});
    }
    const Cause wording{candidate.finding.span, candidate.finding.message};
    candidate.causes.push_back(wording);
    candidate.follows_from.insert(candidate.follows_from.end(),
                                  {candidate.causes.front(), wording});
    accept_if_new(std::move(candidate));
  }
}

void Judge::accept_if_new(Candidate candidate) {
  const bool is_known = llvm::any_of(candidate.follows_from,
                                     [&](const Cause& cause) { return blamed_.contains(cause); });
  blamed_.insert(candidate.causes.begin(), candidate.causes.end());
  if (!is_known) accepted_.push_back(std::move(candidate));
}

void Judge::absorb(Verdict verdict) {
  for (Candidate& candidate : verdict.accepted) accept_if_new(std::move(candidate));
  acquitted_.merge(verdict.acquitted);
}

std::vector<report::Finding> Judge::findings() const {
  std::vector<report::Finding> findings;
  for (const Candidate& candidate : accepted_) {
    if (llvm::none_of(candidate.causes,
                      [&](const Cause& cause) { return acquitted_.contains(cause); }))
      findings.push_back(candidate.finding);
  }
  std::ranges::stable_sort(findings, {}, [&](const report::Finding& finding) {
    return std::pair(sources_.display_path(finding.span.file), finding.span.begin);
  });
  return findings;
}

}  // namespace ferry::rules
