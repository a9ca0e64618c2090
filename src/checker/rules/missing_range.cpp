// missing-range: a clause transfers a pointer, and the program needs the elements behind it.
#include "checker/rules/remedies.h"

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

// A region needs what its kernels use. Data that stays mapped needs one range for all its life.
std::optional<Region> infer_range(const Context& context, const NamedWithoutRange& named,
                                  const DeviceUses& uses) {
  const ObjectId id = named.pointee.object;
  const State& state = named.clause.execution->before;
  const ObjectState* object = context.trace.find(state, id);
  if (object && object->mappings.size() == 1 && object->mappings.front().region.is_bounded() &&
      named.needs_elements)
    return object->mappings.front().region;
  std::optional<Region> allocated = whole_object(context, state, id);
  if (allocated) allocated = Region{named.pointee.number, allocated->size - named.pointee.number};
  std::optional<Region> used = uses.hull;
  const bool starts_later = used && context.prover().less(named.pointee.number, used->start);
  if (starts_later && named.clause.item->to_device)
    used = Region{named.pointee.number, used->end() - named.pointee.number};

  std::optional<Region> guessed;
  for (const auto& candidate :
       is_structured(named.clause) ? std::array{used, allocated} : std::array{allocated, used}) {
    const auto data =
        candidate ? context.section(named.clause, named.pointee.number, *candidate) : std::nullopt;
    if (data && !data->is_guess) return candidate;
    if (data && !guessed) guessed = candidate;
  }
  return guessed;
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
  const std::optional<Region> range = infer_range(context, named, uses);
  Rewriter rewriter = context.rewriter();
  std::set<const ir::Item*> done;
  for (const NamedWithoutRange* other : context.of<NamedWithoutRange>(id)) {
    const bool belongs =
        other == &named ||
        (!is_structured(clause) && !is_structured(other->clause) && !named.needs_elements);
    if (!belongs || !done.insert(other->clause.item).second) continue;
    draft->blame({other->clause.item->span, "range"});
    const ir::Item& item = *other->clause.item;
    const auto data =
        range ? context.section(other->clause, other->pointee.number, *range) : std::nullopt;
    if (!data) rewriter.give_up();
    if (data) rewriter.change_item(directive_of(other->clause), item, std::nullopt, data);
  }
  draft->fix(rewriter.finish(true));
}

}  // namespace

void check_missing_range(Context& context) {
  for (const NamedWithoutRange* named : context.all<NamedWithoutRange>()) {
    const auto is_its_fault = [&](const Event* event) { return culprit(*event) == named->clause; };
    if (llvm::any_of(context.history(named->pointee.object), is_its_fault))
      report_clause(context, *named);
  }
}

}  // namespace ferry::rules
