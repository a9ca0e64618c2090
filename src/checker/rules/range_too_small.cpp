// range-too-small: device code touches elements outside the section that is mapped.
#include "checker/rules/remedies.h"

namespace ferry::rules {

void check_range_too_small(Context& context) {
  for (const OutsideMapping* outside : context.all<OutsideMapping>()) {
    const Clause& clause = outside->mapping.created_by;
    const Use& use = outside->use;
    if (outside->other || !clause || !use.kernel) continue;
    auto draft = context.report(
        {clause.item->span, "range"}, clause,
        fmt::format("only '{}' is mapped, but the device {} {}", context.text(clause), verb(use),
                    context.elements(use, use.region, *clause.execution)));
    if (!draft) continue;
    draft->blame(context.absence_of(use.object, clause.item->span));
    draft->note(use.site,
                fmt::format("the device {} '{}' here", verb(use), context.text(use.site)));
    const auto mapped =
        context.section(clause, outside->mapping.region.start, outside->mapping.region);
    if (clause.item->shape == ir::Shape::kWhole && mapped && !mapped->length.empty())
      draft->note(clause.item->span,
                  fmt::format("'{}' is declared with {} element{}", clause.item->name,
                              mapped->length, mapped->length == "1" ? "" : "s"));

    std::optional<Region> wanted = outside->mapping.region;
    for (const OutsideMapping* other : context.of<OutsideMapping>(use.object)) {
      if (wanted && other->mapping.created_by == clause)
        wanted = hull_of(*wanted, other->use.region, context.prover());
    }
    if (!wanted) wanted = whole_object(context, clause.execution->before, use.object);
    if (wanted) draft->fix(widen_mapping(context, use.object, outside->mapping, *wanted, {}, true));
  }
}

}  // namespace ferry::rules
