// Fixes that wait for a queue.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

// An earlier copy may race with the queue too, at elements that the analysis cannot pin down.
Site first_possible_conflict(const Evidence& evidence, const Race& race) {
  const Time started = race.pending.execution->site.time;
  for (const Transferred* copy : evidence.all<Transferred>()) {
    const Execution& execution = *copy->clause.execution;
    if (execution.site.time <= started || execution.is_asynchronous) continue;
    if (execution.site.time >= race.site.time) break;
    const ObjectState* object = evidence.trace.find(execution.before, copy->object);
    const auto is_queued = [&](const Use* use) {
      return use->kernel && use->kernel->is_asynchronous && use->site.time < execution.site.time;
    };
    if ((object && !object->pending.empty()) ||
        llvm::any_of(evidence.of<Use>(copy->object), is_queued))
      return execution.site;
  }
  return race.site;
}

}  // namespace

std::optional<report::Fix> add_wait(const Evidence& evidence, const Race& race) {
  const Execution& started = *race.pending.execution;
  const std::vector<ir::Node>& queues = started.directive->queues;
  // A macro may name another queue in another build.
  const bool is_literal = queues.size() == 1 && queues[0].op == ir::Op::kConstant &&
                          queues[0].text.empty() && !queues[0].span.in_macro;
  const std::int64_t queue = is_literal && started.queues.size() == 1 ? queues[0].value : -1;
  Rewriter rewriter = evidence.rewriter();
  const bool ends_region = race.execution && race.execution->site.time < started.site.time;
  const auto statements =
      ends_region ? statements_since(started.site, race.execution->site.time)
                  : statements_since(first_possible_conflict(evidence, race), started.site.time);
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
  return rewriter.finish(
      statements.empty() ||
      is_in_every_build(evidence, *statements.front()->function, place, started.directive->span));
}

}  // namespace ferry::fixes
