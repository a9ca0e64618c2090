// async-no-wait: data is used or unmapped while a queue may still be working on it.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::string describe(const Race& race, const std::string& name) {
  const char* side = race.execution ? "this kernel" : "the host";
  switch (race.act) {
    case Race::Act::kRead:
      return fmt::format("{} reads '{}'", side, name);
    case Race::Act::kWrite:
      return fmt::format("{} writes '{}'", side, name);
    case Race::Act::kTransfer:
      return fmt::format("'{}' is copied", name);
    case Race::Act::kUnmap:
      return fmt::format("'{}' is unmapped", name);
    case Race::Act::kFree:
      break;
  }
  // The end of a scope is given as its last character.
  return name.size() == 1 ? "data goes out of scope" : fmt::format("'{}' frees data", name);
}

std::optional<report::Fix> add_wait(const Context& context, const Race& race) {
  const Execution& started = *race.pending.execution;
  const auto queue =
      started.queues.size() == 1 && started.directive->queues.front().op == ir::Op::kConstant
          ? started.directive->queues.front().value
          : -1;
  Rewriter rewriter = context.rewriter();
  const bool ends_region = race.execution && race.execution->site.time < started.site.time;
  const auto statements = ends_region ? statements_since(started.site, race.execution->site.time)
                                      : statements_since(race.site, started.site.time);
  const ir::Span place =
      statements.empty() ? started.directive->extent : statements.front()->node->span;
  const std::string line = syntax::wait(context.language(place), started.directive->model,
                                        queue >= 0 ? std::to_string(queue) : "");
  if (statements.empty()) {
    rewriter.insert_after(place, line, true);
  } else if (ends_region) {
    rewriter.insert_after(place, line);
  } else {
    rewriter.insert_before(place, line);
  }
  return rewriter.finish(true);
}

}  // namespace

void check_async_no_wait(Context& context) {
  for (const Race* race : context.all<Race>()) {
    const Execution& started = *race->pending.execution;
    const bool is_transfer = race->pending.kind == Pending::Kind::kToDevice ||
                             race->pending.kind == Pending::Kind::kToHost;
    auto draft = context.report(
        {started.directive->span, "wait"}, race->site,
        fmt::format("{} while an asynchronous {} may still be {} it",
                    describe(*race, context.text(race->site)), is_transfer ? "copy" : "kernel",
                    race->pending.kind == Pending::Kind::kKernelRead ? "reading"
                    : is_transfer                                    ? "moving"
                                                                     : "writing"));
    if (!draft) continue;
    const Cause same_place{race->execution ? race->execution->directive->span : race->site.span,
                           "needs wait"};
    draft->blame(same_place).follows_from(same_place);
    draft->note_calls(race->site)
        .note(started.site, "that work is started here, and nothing has waited for it");
    draft->fix(add_wait(context, *race));
  }
}

}  // namespace ferry::rules
