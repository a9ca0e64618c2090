// partially-present: two sections of one object overlap in part, or one kernel needs both.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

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
  if (event.mapping.holds_only_pointer) {
    draft->note(ir::Span{},
                "mapping a component maps its descriptor, which is a part of its parent");
    return draft->fix(fixes::map_parent_first(context, event));
  }
  draft->fix(
      fixes::cover_both(context, event.object, event.mapping, event.region,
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
  draft->fix(fixes::cover_both(context, event.use.object, *first, second->region,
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
