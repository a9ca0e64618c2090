// stale-on-device: the device reads data that the host has written since it was last sent.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_stale_on_device(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Mark& mark = read->mark;
    if (mark.kind != Mark::Kind::kHostNewer) continue;
    const ObjectId object = mark.inherited_from.value_or(read->use.object);
    auto draft = context.report(
        {context.user_span(mark.site), "stale"}, read->use.site,
        fmt::format("the device reads an old value of '{}': the host's change was not sent",
                    context.text(read->use, read->state)));
    if (!draft) continue;
    draft->follows_from(context.absence_of(object, {}));
    draft->note_calls(read->use.site);
    if (read->mapping && read->mapping->created_by) {
      const Clause& creator = read->mapping->created_by;
      draft->note_mapping(creator)
          .blame({creator.item->span, "update"})
          .follows_from({creator.item->span, "direction"});
    }
    draft->note(mark.site, fmt::format("the host writes '{}' here", context.text(mark.site)));
    draft->note_spared(mark);
    if (mark.missed)
      draft->note(mark.missed.item->span,
                  "this copies nothing, because the data is present already");
    std::optional<report::Fix> fix;
    if (const Transferred* copy = short_transfer(context, object, mark, read->use, Side::kDevice)) {
      draft->note_short(*copy);
      fix = fixes::widen_transfer(context, *copy, mark, read->use);
    }
    draft->fix(
        fix ? fix
            : fixes::add_update(context, read->state, object, mark, read->use.site, Side::kDevice));
  }
}

}  // namespace ferry::rules
