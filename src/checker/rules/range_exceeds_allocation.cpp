// range-exceeds-allocation: a section runs past the array or block that it is a part of.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {

void check_range_exceeds_allocation(Context& context) {
  for (const ExceedsObject* event : context.all<ExceedsObject>()) {
    const Clause& clause = event->clause;
    const auto whole = context.section(clause, event->room.start, event->room, Purpose::kMessage);
    const std::string extent = whole && !whole->length.empty()
                                   ? fmt::format(", which has {} element{}", whole->length,
                                                 whole->length == "1" ? "" : "s")
                                   : "";
    const char* side = context.prover().less(event->region.start, event->room.start)
                           ? "starts before"
                           : "runs past the end of";
    auto draft =
        context.report({clause.item->span, "range"}, clause,
                       fmt::format("this section {} '{}'{}", side, clause.item->name, extent));
    if (!draft) continue;
    draft->note_storage(event->object).note_calls(clause.execution->site);

    draft->fix(fixes::fit_to_allocation(context, *event));
  }
}

}  // namespace ferry::rules
