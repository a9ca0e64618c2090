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

// A component's descriptor is a part of its parent, so the parent has to be mapped first.
std::optional<report::Fix> map_parent_first(const Context& context, const PartlyPresent& event) {
  const Clause& component = event.mapping.created_by;
  const ir::Directive& directive = directive_of(component);
  const std::optional<Data> parent =
      context.names(*component.execution).data(event.object, event.region);
  if (!parent) return std::nullopt;
  Rewriter rewriter = context.rewriter();
  if (is_structured(component)) {
    rewriter.add_mapping(directive, {true, event.clause.item->to_host}, *parent);
    return rewriter.finish(false);
  }
  rewriter.insert_before(
      directive.span,
      syntax::data_statement(directive.model, ir::Construct::kEnter, {true, false}, *parent));
  if (directive_of(event.clause).construct == ir::Construct::kEnter) {
    // The parent's own entry is moved, so its exit still balances it.
    rewriter.remove_item(directive_of(event.clause), *event.clause.item);
    return rewriter.finish(false);
  }
  for (const Named* named : context.all<Named>()) {
    const ir::Directive& exit = directive_of(named->clause);
    if (exit.construct == ir::Construct::kExit && named->clause.item->name == component.item->name)
      rewriter.insert_after(exit.span,
                            syntax::data_statement(exit.model, exit.construct, {}, *parent));
  }
  return rewriter.finish(false);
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
  if (event.mapping.holds_only_pointer) {
    draft->note(ir::Span{},
                "mapping a component maps its descriptor, which is a part of its parent");
    return draft->fix(map_parent_first(context, event));
  }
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
