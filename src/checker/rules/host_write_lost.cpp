// host-write-lost: a copy to the host overwrites what the host has written since the last transfer.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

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
    draft->fix(fixes::keep_write(context, *event));
  }
}

}  // namespace ferry::rules
