// partially-present: two sections of one object overlap in part, or one kernel needs both.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::optional<report::Fix> cover_both(const Context& context, ObjectId object, const Mapping& first,
                                      const Region& second, Direction needed) {
  if (!first.created_by) return std::nullopt;
  // A kernel maps an array variable whole, and GCC then wants all of it present.
  const std::optional<Region> both =
      context.trace.objects[object].variable
          ? whole_object(context, first.created_by.execution->before, object)
          : hull_of(first.region, second, context.prover());
  if (!both) return std::nullopt;
  // What lies between the windows must go to the device if it is going to come back.
  needed.to_device |= needed.to_host || first.created_by.item->to_host;
  return widen_mapping(context, object, first, *both, needed, false);
}

void report_overlap(Context& context, const PartlyPresent& event) {
  const Clause& earlier = event.mapping.created_by;

  auto draft = context.report(
      {(earlier ? earlier : event.clause).item->span, "range"}, event.clause,
      fmt::format(
          "only a part of '{}' is on the device, so {}", context.text(event.clause),
          event.clause.item->must_be_present || event.clause.item->action == ir::Action::kUpdate
              ? "this fails"
              : "it can be neither found nor mapped"));
  if (!draft) return;
  draft->blame(context.absence_of(event.object, event.clause.item->span));
  draft->note_calls(event.clause.execution->site).note_mapping(earlier);
  draft->fix(cover_both(context, event.object, event.mapping, event.region,
                        is_structured(event.clause) ? direction_of(event.clause) : Direction{}));
}

void report_span(Context& context, const OutsideMapping& event) {
  const Mapping* first = &event.mapping;
  const Mapping* second = &*event.other;
  if (!first->created_by || !second->created_by) return;
  if (time_of(second->created_by) < time_of(first->created_by)) std::swap(first, second);
  auto draft = context.report(
      {first->created_by.item->span, "range"}, second->created_by,
      fmt::format("'{}' and '{}' are apart on the device, and a kernel can reach only one of them "
                  "by that name",
                  context.text(first->created_by), context.text(second->created_by)));
  if (!draft) return;
  draft->note_mapping(first->created_by)
      .note(event.use.site,
            fmt::format("the device {} '{}' here", verb(event.use), context.text(event.use.site)));
  draft->fix(cover_both(context, event.use.object, *first, second->region,
                        direction_of(second->created_by)));
}

}  // namespace

void check_partially_present(Context& context) {
  for (const PartlyPresent* event : context.all<PartlyPresent>()) report_overlap(context, *event);
  for (const OutsideMapping* event : context.all<OutsideMapping>()) {
    if (event->other) report_span(context, *event);
  }
}

}  // namespace ferry::rules
