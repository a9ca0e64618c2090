// stale-on-host: the host's copy is used after the device has written the data.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

std::string why_not_copied(const Context& context, const Mark& mark) {
  const ir::Item& item = *mark.missed.item;
  if (item.action == ir::Action::kPrivate && !item.implicit)
    return fmt::format("'{}' is private, so the kernel writes a copy of it that nothing reads",
                       item.name);
  if (item.action == ir::Action::kPrivate)
    return fmt::format("'{}' is in no data clause, so this kernel writes a private copy of it",
                       item.name);
  if (item.action == ir::Action::kUpdate)
    return "this overwrites the device's values with the host's";
  if (item.to_host && mark.kind == Mark::Kind::kDeviceNewer)
    return "this copies nothing back, because the data stays mapped";
  return fmt::format("this does not copy {}'{}' back",
                     item.to_host ? "the rest of the data beside " : "", context.text(mark.missed));
}

}  // namespace

void check_stale_on_host(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Mark& mark = read->mark;
    const bool is_gone = mark.kind == Mark::Kind::kDiscarded && mark.missed;
    if ((mark.kind != Mark::Kind::kDeviceNewer && mark.kind != Mark::Kind::kDiscarded) ||
        is_never_released(context, *read))
      continue;
    const ObjectId object = mark.inherited_from.value_or(read->use.object);
    const std::string what = context.text(read->use, read->state);
    const Cause cause = is_gone
                            ? Cause{mark.missed.item->span, "direction " + mark.missed.item->name}
                            : Cause{context.user_span(mark.site), "stale"};
    auto draft = context.report(
        cause, read->use.site,
        read->use.side == Side::kHost
            ? fmt::format(
                  "the host reads an old value of '{}': the device's result was not copied back",
                  what)
            : fmt::format(
                  "'{}' comes from the host, which never got the result of an earlier kernel",
                  what));
    if (!draft) continue;
    draft->follows_from(context.absence_of(object, {}));
    draft->note_calls(read->use.site)
        .note(mark.site, fmt::format("the device writes '{}' here", context.text(mark.site)));
    draft->note_spared(mark);
    if (mark.missed) draft->note(mark.missed.item->span, why_not_copied(context, mark));
    if (read->mapping && !is_gone) draft->note_mapping(read->mapping->created_by);
    std::optional<report::Fix> fix;
    if (const Transferred* copy = short_transfer(context, object, mark, read->use, Side::kHost)) {
      draft->note_short(*copy);
      fix = fixes::widen_transfer(context, *copy, mark, read->use);
    }
    if (!fix)
      fix = is_gone ? fixes::copy_back(context, mark, object)
                    : fixes::add_update(context, read->state, object, mark, read->use.site,
                                        Side::kHost);
    draft->fix(std::move(fix));
  }
}

}  // namespace ferry::rules
