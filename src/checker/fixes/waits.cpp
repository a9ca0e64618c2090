// Fixes that wait for a queue.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {

std::optional<report::Fix> add_wait(const Evidence& evidence, const Race& race) {
  const Execution& started = *race.pending.execution;
  const auto queue =
      started.queues.size() == 1 && started.directive->queues.front().op == ir::Op::kConstant
          ? started.directive->queues.front().value
          : -1;
  Rewriter rewriter = evidence.rewriter();
  const bool ends_region = race.execution && race.execution->site.time < started.site.time;
  const auto statements = ends_region ? statements_since(started.site, race.execution->site.time)
                                      : statements_since(race.site, started.site.time);
  const ir::Span place =
      statements.empty() ? started.directive->extent : statements.front()->node->span;
  const std::string line = syntax::wait(evidence.language(place), started.directive->model,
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

}  // namespace ferry::fixes
