// range-exceeds-allocation: a section runs past the array or block that it is a part of.
#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

// If an end was given for a length, the section was meant to stop at that end.
Region intended(const Context& context, const ExceedsObject& event) {
  const Prover prover = context.prover();
  const Region& region = event.region;
  if (prover.less(region.start, 0))
    return {0, prover.less(event.size, region.end()) ? event.size : region.end()};
  const bool gave_end = prover.less(0, region.start) && prover.less(region.start, region.size) &&
                        prover.at_most(region.size, event.size);
  return {region.start, (gave_end ? region.size : event.size) - region.start};
}

}  // namespace

void check_range_exceeds_allocation(Context& context) {
  for (const ExceedsObject* event : context.all<ExceedsObject>()) {
    const Clause& clause = event->clause;
    const auto whole = context.names(*clause.execution)
                           .section({}, 0, clause.item->element_size, {0, event->size});
    const std::string extent = whole ? fmt::format(", which has {} element{}", whole->length,
                                                   whole->length == "1" ? "" : "s")
                                     : "";
    const char* side =
        context.prover().less(event->region.start, 0) ? "starts before" : "runs past the end of";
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
