// range-too-small: device code touches elements outside the section that is mapped.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

void note_size(const Context& context, Draft& draft, const Mapping& mapping) {
  const ir::Item& item = *mapping.created_by.item;
  const auto mapped =
      context.section(mapping.created_by, mapping.region.start, mapping.region, Purpose::kMessage);
  if (!mapped || mapped->length.empty()) return;
  const bool is_single = mapped->length == "1";
  if (is_single && item.name.ends_with(']')) {
    draft.note(item.span, "this names one element; a section has a colon, as in [0:n]");
  } else {
    draft.note(item.span, fmt::format("'{}' is declared with {} element{}", item.name,
                                      mapped->length, is_single ? "" : "s"));
  }
}

}  // namespace

void check_range_too_small(Context& context) {
  for (const OutsideMapping* outside : context.all<OutsideMapping>()) {
    const Clause& clause = outside->mapping.created_by;
    const Use& use = outside->use;
    if (outside->other || !clause || !use.kernel) continue;
    const bool is_out_of_bounds = leaves_array(context, clause, use.object, use.region);
    const std::string elements = context.elements(use, use.region, *clause.execution);
    auto draft = context.report(
        {clause.item->span, "range"}, clause,
        is_out_of_bounds ? fmt::format("the device {} {}, which goes past the bounds of '{}'",
                                       verb(use), elements, clause.item->name)
                         : fmt::format("only '{}' is mapped, but the device {} {}",
                                       context.text(clause), verb(use), elements));
    if (!draft) continue;
    draft->blame(context.absence_of(use.object, clause.item->span));
    draft->note(use.site,
                fmt::format("the device {} '{}' here", verb(use), context.text(use.site)));
    if (clause.item->shape == ir::Shape::kWhole) note_size(context, *draft, outside->mapping);
    if (is_out_of_bounds) {
      draft->note(ir::Span{}, "no section can help: the subscript or the array's size is wrong");
    } else {
      draft->fix(fixes::cover_uses(context, *outside));
    }
  }
}

}  // namespace ferry::rules
