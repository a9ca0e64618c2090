// pointer-overwrite: a copy of a struct carries one side's pointers over those of the other.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_pointer_overwrite(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    const Origin& origin = *wrong->origin;
    if (origin.kind != Origin::Kind::kOverwritten) continue;
    const bool to_host = wrong->use.side == Side::kHost;
    auto draft =
        context.report({origin.clause.item->span, "overwrite"}, origin.clause,
                       fmt::format("this copies all of '{}', so on the {} '{}' gets a {} address",
                                   context.text(origin.clause), to_host ? "host" : "device",
                                   context.text(origin.site), to_host ? "device" : "host"));
    if (!draft) continue;
    draft->note_calls(origin.clause.execution->site);
    const ObjectState* holder = context.trace.find(origin.clause.execution->before, origin.holder);
    for (const Attachment& attachment : holder ? holder->attachments : Attachments()) {
      if (attachment.made_by && attachment.slots == origin.slot)
        draft->note(attachment.made_by.item->span, "the pointer is attached here");
    }
    draft->note(wrong->use.site,
                fmt::format("the {} then follows it here", to_host ? "host" : "device"));
    draft->fix(fixes::narrow(context, origin, to_host));
  }
}

}  // namespace ferry::rules
