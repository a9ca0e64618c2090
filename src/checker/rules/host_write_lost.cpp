// host-write-lost: a copy to the host overwrites what the host has written since the last transfer.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::optional<report::Fix> keep_write(const Context& context, const WriteOverwritten& event) {
  const Clause& clause = event.clause;
  if (device_uses(context, event.object).writes) {
    const Site copy = is_structured(clause) ? Site{} : clause.execution->site;
    return add_update(context, event.state, event.object, event.mark, copy, Side::kDevice);
  }
  Rewriter rewriter = context.rewriter();
  if (clause.item->action == ir::Action::kUpdate) {
    rewriter.remove_item(directive_of(clause), *clause.item);
  } else {
    rewriter.change_item(directive_of(clause), *clause.item,
                         Direction{clause.item->to_device, false});
  }
  return rewriter.finish(false);
}

}  // namespace

void check_host_write_lost(Context& context) {
  for (const WriteOverwritten* event : context.all<WriteOverwritten>()) {
    const Site& write = event->mark.site;
    auto draft = context.report(
        {context.user_span(write), "stale"}, Site{write.span, write.step, event->time},
        fmt::format("this write to '{}' is lost: the device's older copy is copied over it",
                    context.text(write)));
    if (!draft) continue;
    draft->note_calls(write).note(
        Site{event->clause.item->span, event->clause.execution->site.step},
        fmt::format("'{}' is copied back {}", context.text(event->clause),
                    is_structured(event->clause) ? "at the end of this construct" : "here"));
    if (const std::optional<Mark>& change = event->change) {
      draft->note(change->site,
                  change->cause
                      ? "libferry brings it back because this does not send it"
                      : fmt::format("libferry brings it back because the device writes '{}' here",
                                    context.text(change->site)));
    }
    draft->fix(keep_write(context, *event));
  }
}

}  // namespace ferry::rules
