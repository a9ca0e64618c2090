// uninitialized-on-device: data that was mapped without a copy is read before it is written.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_uninitialized_on_device(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    const Mark& mark = read->mark;
    const bool came_back = mark.kind == Mark::Kind::kGarbage;
    if ((mark.kind != Mark::Kind::kUnset && !came_back) ||
        mark.cause.item->action == ir::Action::kPrivate)
      continue;
    const std::string name = context.text(mark.cause);
    auto draft = context.report(
        {mark.cause.item->span, "direction"}, mark.cause,
        came_back ? fmt::format("'{}' is not copied to the device, so the parts that the device "
                                "does not write come back unset",
                                name)
                  : fmt::format(
                        "'{}' is not copied to the device, which reads it before anything sets it",
                        name));
    if (!draft) continue;
    draft->follows_from({mark.cause.item->span, "update"});
    if (mark.missed && mark.missed.item != mark.cause.item) {
      draft->note(mark.missed.item->span,
                  came_back ? "it is copied back here"
                            : "this copies nothing, because the data is present already");
    }
    draft->note(read->use.site, fmt::format("the {} reads '{}' here",
                                            read->use.side == Side::kHost ? "host" : "device",
                                            context.text(read->use.site)));
    draft->fix(fixes::send_first(context, *read, mark.inherited_from.value_or(read->use.object)));
  }
}

}  // namespace ferry::rules
