// not-present: a clause needs data to be on the device, and it is not.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

void report_absent(Context& context, const Absent& absent) {
  const Clause& clause = absent.clause;
  const char* outcome = clause.item->must_be_present || clause.item->shape == ir::Shape::kGraph
                            ? ""
                            : ", so this does nothing";
  auto draft =
      context.report(context.absence_of(absent.object, clause.item->span), clause,
                     fmt::format("'{}' is not on the device here{}", clause.item->name, outcome));
  if (!draft) return;
  // One entry, such as rows[0:n][0:m], can name several levels.
  const Cause entry{clause.item->implicit ? ir::Span{} : clause.item->span, "absent"};
  if (entry.first) draft->blame(entry).follows_from(entry);
  draft->note_calls(clause.execution->site);
  const ir::Variable* variable = context.trace.objects[absent.object].variable;
  if (variable && variable->is_packed) {
    // Mapping the copy would send the host's values, and not those that the device has.
    draft->note(variable->span,
                fmt::format("'{}' has gaps, so the call passes a copy of it, made on the host",
                            context.text(Site{variable->span})));
    draft->note(ir::Span{}, "pass the whole array, and the subscripts of the section");
    return;
  }
  if (absent.unmapped_by) {
    draft->note(Site{absent.unmapped_by.item->span, absent.unmapped_by.execution->site.step},
                is_structured(absent.unmapped_by)
                    ? "it was mapped only until the end of this construct"
                    : "it was unmapped here");
  } else {
    draft->note_storage(absent.object);
  }
  draft->fix(fixes::map_here(context, absent));
}

}  // namespace

void check_not_present(Context& context) {
  // Where an update of absent data is allowed, only one that never does anything is a mistake.
  std::set<const ir::Item*> sometimes_useful;
  for (const Transferred* transfer : context.all<Transferred>())
    sometimes_useful.insert(transfer->clause.item);
  for (const Absent* absent : context.all<Absent>()) {
    const ir::Item& item = *absent->clause.item;
    const bool lacks_deep_copy =
        item.must_be_present &&
        mapped_holder(context, absent->clause.execution->before, absent->object);
    if (absent->named_without_range || lacks_deep_copy ||
        (!item.must_be_present && sometimes_useful.contains(&item)))
      continue;
    report_absent(context, *absent);
  }
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    const Origin& origin = *wrong->origin;
    if (origin.kind != Origin::Kind::kLookUp || !origin.clause ||
        !origin.clause.item->must_be_present)
      continue;
    if (wrong->use.side == Side::kDevice && !clause_without_range(*wrong))
      report_absent(context, {origin.clause, origin.target, wrong->use.region, wrong->unmapped_by});
  }
}

}  // namespace ferry::rules
