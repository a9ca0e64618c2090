// wrong-attachment: the device's copy of a pointer leads to other data than the host's does.
#include "checker/rules/context.h"

namespace ferry::rules {

void check_wrong_attachment(Context& context) {
  for (const WrongAttachment* event : context.all<WrongAttachment>()) {
    const Site& made_at = event->attachment.made_at;
    const bool is_same_block = event->on_device.object == event->on_host.object;
    auto draft = context.report(
        {made_at.span, "attachment"}, event->site,
        fmt::format("on the device '{}' leads to {} than it does on the host",
                    context.text(event->site), is_same_block ? "other elements" : "another array"));
    if (!draft) continue;
    draft->note_calls(event->site)
        .note(made_at, event->attachment.value
                           ? "the device's pointer is set here"
                           : "the pointer is attached here, and the host's has changed since");
    draft->note_storage(event->on_device.object);
  }
}

}  // namespace ferry::rules
