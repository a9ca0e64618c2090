// missing-deep-copy: the device follows a pointer that was copied to it with its host value.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

void report_followed(Context& context, const WrongSide& wrong) {
  const Origin& origin = *wrong.origin;
  const ObjectState* target = context.trace.find(wrong.state, origin.target);
  const bool is_present = target && !target->mappings.empty();
  auto draft =
      context.report(context.absence_of(origin.target, origin.site.span), wrong.use.site,
                     fmt::format("the device follows '{}', which holds a host address: {}",
                                 context.text(origin.site),
                                 is_present ? "its data is on the device, but it was never attached"
                                            : "the data behind it was not copied"));
  if (!draft) return;
  if (origin.clause) {
    draft->follows_from({origin.clause.item->span, "direction"});
    draft->note(Site{origin.clause.item->span, origin.clause.execution->site.step},
                fmt::format("'{}' is {}mapped here, with its pointers as they are on the host",
                            context.text(origin.clause),
                            origin.clause.item->implicit ? "implicitly " : ""));
  }
  if (is_present) draft->note_mapping(target->mappings.front().created_by);
  draft->note_storage(origin.target).note_calls(wrong.use.site);
  draft->fix(
      fixes::deepen(context, {origin.holder, origin.target, origin.clause, wrong.use.kernel}));
}

void report_absent(Context& context, const Absent& absent) {
  const auto holder = mapped_holder(context, absent.clause.execution->before, absent.object);
  if (!holder) return;
  const Clause& parent = holder->second.created_by;
  auto draft = context.report(
      context.absence_of(absent.object, absent.clause.item->span), absent.clause,
      fmt::format("'{}' is not on the device: mapping '{}' does not map what its pointers lead to",
                  absent.clause.item->name, context.text(parent)));
  if (!draft) return;
  draft->blame({absent.clause.item->span, "absent"})
      .note_calls(absent.clause.execution->site)
      .note_mapping(parent)
      .note_storage(absent.object);
  draft->fix(
      fixes::deepen(context, {holder->first, absent.object, parent, absent.clause.execution}));
}

}  // namespace

void check_missing_deep_copy(Context& context) {
  for (const WrongSide* wrong : context.all<WrongSide>()) {
    if (wrong->origin->kind == Origin::Kind::kUnattached && !clause_without_range(*wrong))
      report_followed(context, *wrong);
  }
  for (const Absent* absent : context.all<Absent>()) {
    if (!absent->named_without_range && absent->clause.item->must_be_present)
      report_absent(context, *absent);
  }
}

}  // namespace ferry::rules
