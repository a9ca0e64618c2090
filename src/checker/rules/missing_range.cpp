// missing-range: a clause transfers a pointer, and the program needs the elements behind it.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

// The clause that stands in the way of this event, if it is one with no range.
Clause culprit(const Event& event) {
  if (const auto* named = std::get_if<NamedWithoutRange>(&event))
    return named->needs_elements ? named->clause : Clause{};
  if (const auto* absent = std::get_if<Absent>(&event)) return absent->named_without_range;
  const auto* wrong = std::get_if<WrongSide>(&event);
  return wrong ? clause_without_range(*wrong) : Clause{};
}

// The exit's section shows that the entry was meant for the elements, even if each kernel maps them.
bool is_left_with_range(const Context& context, const NamedWithoutRange& entry) {
  if (directive_of(entry.clause).construct != ir::Construct::kEnter) return false;
  for (const Named* named : context.of<Named>(entry.pointee.object)) {
    const ir::Construct construct = directive_of(named->clause).construct;
    if (construct == ir::Construct::kEnter) return false;
    if (construct == ir::Construct::kExit && time_of(named->clause) > time_of(entry.clause)) {
      const ObjectState* object =
          context.trace.find(named->clause.execution->before, named->object);
      return named->clause.item->name == entry.clause.item->name && object &&
             object->mappings.empty() && !object->may_be_present;
    }
  }
  return false;
}

// An entry and its exit need the same section.
std::vector<const NamedWithoutRange*> of_same_mapping(const Context& context,
                                                      const NamedWithoutRange& named) {
  std::vector<const NamedWithoutRange*> found;
  std::set<const ir::Item*> done;
  for (const NamedWithoutRange* other : context.of<NamedWithoutRange>(named.pointee.object)) {
    const bool belongs =
        other == &named ||
        (!is_structured(named.clause) && !is_structured(other->clause) && !named.needs_elements);
    if (belongs && done.insert(other->clause.item).second) found.push_back(other);
  }
  return found;
}

void report_clause(Context& context, const NamedWithoutRange& named) {
  const Clause& clause = named.clause;
  const ObjectId id = named.pointee.object;
  const bool copies = clause.item->to_device || clause.item->to_host;
  const auto [message, advice] =
      syntax::unsized(context.language(clause.item->span), clause.item->name, copies);
  auto draft = context.report({clause.item->span, "range"}, clause, message);
  if (!draft) return;
  draft->blame(context.absence_of(id, clause.item->span));
  const Time end = is_structured(clause) ? end_of(context, *clause.execution) : ~Time{0};
  const DeviceUses uses = device_uses(context, id, named.needs_elements ? 0 : time_of(clause), end);
  if (uses.first && uses.first->kernel) {
    const std::string elements =
        context.elements(*uses.first, uses.hull.value_or(Region::anywhere()), *uses.first->kernel);
    draft->note(context.user_span(uses.first->site),
                fmt::format("the device {} {} here",
                            uses.reads && uses.writes ? "uses" : verb(*uses.first), elements));
  }
  if (!advice.empty()) draft->note(ir::Span{}, advice);
  const std::vector<const NamedWithoutRange*> clauses = of_same_mapping(context, named);
  for (const NamedWithoutRange* other : clauses) draft->blame({other->clause.item->span, "range"});
  draft->fix(fixes::add_range(context, named, clauses));
}

}  // namespace

void check_missing_range(Context& context) {
  for (const NamedWithoutRange* named : context.all<NamedWithoutRange>()) {
    const auto is_its_fault = [&](const Event* event) { return culprit(*event) == named->clause; };
    if (llvm::any_of(context.history(named->pointee.object), is_its_fault) ||
        is_left_with_range(context, *named))
      report_clause(context, *named);
  }
}

}  // namespace ferry::rules
