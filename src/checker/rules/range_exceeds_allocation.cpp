// range-exceeds-allocation: a section runs past the array or block that it is a part of.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

// If an end was given for a length, the section was meant to stop at that end.
Region intended(const Context& context, const ExceedsObject& event) {
  const Prover prover = context.prover();
  const Region& region = event.region;
  const Region& room = event.room;
  if (prover.less(region.start, room.start)) {
    return prover.less(room.end(), region.end()) ? room
                                                 : Region{room.start, region.end() - room.start};
  }
  const Polynomial skipped = region.start - room.start;
  const bool gave_end = prover.less(0, skipped) && prover.less(skipped, region.size) &&
                        prover.at_most(region.size, room.size);
  return {region.start, (gave_end ? region.size : room.size) - skipped};
}

}  // namespace

void check_range_exceeds_allocation(Context& context) {
  for (const ExceedsObject* event : context.all<ExceedsObject>()) {
    const Clause& clause = event->clause;
    const auto whole = context.section(clause, event->room.start, event->room);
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

    Rewriter rewriter = context.rewriter();
    std::set<const ir::Item*> done;
    for (const Named* named : context.of<Named>(event->object)) {
      if (named->region != event->region || !done.insert(named->clause.item).second) continue;
      resize_clause(context, rewriter, named->clause, event->object, intended(context, *event));
    }
    // It may be the allocation that is too small.
    draft->fix(rewriter.finish(false));
  }
}

}  // namespace ferry::rules
