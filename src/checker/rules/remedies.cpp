#include "checker/rules/remedies.h"

#include "checker/analysis/memory.h"

namespace ferry::rules {
namespace {

using ir::Construct;

const Use* device_use(const Event& event) {
  const auto* wrong = std::get_if<WrongSide>(&event);
  const Use* use = wrong ? &wrong->use : std::get_if<Use>(&event);
  return use && use->side == Side::kDevice ? use : nullptr;
}

// A pointer that knows its shape may lead into a larger array, and cannot name the rest of that.
bool leaves_bounds(const Context& context, const Named& named, const Region& region) {
  const auto axes = context.trace.axes.find({named.clause.execution, named.clause.item});
  if (axes == context.trace.axes.end() || axes->second.empty()) return false;
  const Axis& last = axes->second.back();
  const bool has_sure_end = named.clause.item->descriptor_size > 0 && last.extent;
  return context.prover().less(region.start, named.base) ||
         (has_sure_end &&
          context.prover().less(named.base + *last.extent * last.stride, region.end()));
}

}  // namespace

DeviceUses device_uses(const Context& context, ObjectId object, Time from, Time to) {
  DeviceUses uses;
  const Prover prover = context.prover();
  std::vector<Region> written;
  for (const Event* event : context.history(object)) {
    const Use* use = device_use(*event);
    if (!use || use->site.time < from || use->site.time > to) continue;
    uses.hull = !uses.first ? use->region.hull()
                : uses.hull ? hull_of(*uses.hull, use->region, prover)
                            : std::nullopt;
    if (uses.hull && !uses.hull->has_exact_ends()) uses.hull.reset();
    if (!uses.first) uses.first = use;
    (use->writes ? uses.writes : uses.reads) = true;
    if (use->writes && use->region.is_exact() && !use->condition) written.push_back(use->region);
  }
  uses.writes_all = uses.hull && llvm::any_of(written, [&](const Region& region) {
                      return covers(region, *uses.hull, prover);
                    });
  return uses;
}

Time end_of(const Context& context, const Execution& execution) {
  const auto is_inside = [&](const Execution* inner) {
    while (inner && inner != &execution) inner = inner->enclosing;
    return inner != nullptr;
  };
  const auto& all = context.trace.executions;
  auto next = std::ranges::upper_bound(all, execution.site.time, {},
                                       [](const Execution& other) { return other.site.time; });
  next = std::find_if(next, all.end(), [&](const Execution& other) { return !is_inside(&other); });
  return next == all.end() ? ~Time{0} : next->site.time;
}

std::optional<Region> whole_object(const Context& context, const State& state, ObjectId id) {
  const ObjectState* object = context.trace.find(state, id);
  return object && object->size ? std::optional(Region{0, *object->size}) : std::nullopt;
}

std::optional<Region> region_of(const Context& context, const Clause& clause, ObjectId object) {
  for (const Named* named : context.of<Named>(object)) {
    if (named->clause == clause) return named->region;
  }
  return std::nullopt;
}

void resize_clause(const Context& context, Rewriter& rewriter, const Clause& clause,
                   ObjectId object, const Region& region, std::optional<Direction> direction) {
  const auto names = context.of<Named>(object);
  const auto named =
      llvm::find_if(names, [&](const Named* event) { return event->clause == clause; });
  const ir::Item& item = *clause.item;
  const std::optional<Data> range =
      named == names.end() || (item.shape == ir::Shape::kWhole && item.axes.empty())
          ? std::nullopt
          : context.section(clause, (*named)->base, region);
  if (!range || leaves_bounds(context, **named, region)) return rewriter.give_up();
  rewriter.change_item(directive_of(clause), item, direction, range);
}

std::optional<report::Fix> widen_mapping(const Context& context, ObjectId object,
                                         const Mapping& mapping, const Region& wanted,
                                         Direction also_needed, bool is_certain) {
  const Clause& creator = mapping.created_by;
  const Prover prover = context.prover();
  const std::optional<Region> whole =
      creator ? whole_object(context, creator.execution->before, object) : std::nullopt;
  if (!creator || (whole && share_a_byte(wanted, wanted, {*whole}, prover))) return std::nullopt;
  Rewriter rewriter = context.rewriter();
  Direction direction = direction_of(creator);
  direction.to_device |= also_needed.to_device;
  direction.to_host |= also_needed.to_host && is_structured(creator);
  resize_clause(context, rewriter, creator, object, wanted, direction);

  const auto unmappings = context.of<Unmapped>(object);
  const auto last = llvm::find_if(unmappings, [&](const Unmapped* event) {
    return time_of(event->clause) >= time_of(creator);
  });
  const Time end = is_structured(creator)     ? end_of(context, *creator.execution)
                   : last == unmappings.end() ? ~Time{0}
                                              : time_of((*last)->clause);
  std::set<const ir::Item*> done{creator.item};
  for (const Named* named : context.of<Named>(object)) {
    const Clause& clause = named->clause;
    const bool is_same_section = covers(named->region, mapping.region, prover) &&
                                 covers(mapping.region, named->region, prover);
    if (time_of(clause) < time_of(creator) || time_of(clause) > end ||
        clause.item->shape != ir::Shape::kSection || !is_same_section)
      continue;
    if (done.insert(clause.item).second) resize_clause(context, rewriter, clause, object, wanted);
  }
  return rewriter.finish(is_certain);
}

std::vector<const Step*> statements_since(const Site& site, Time time) {
  std::vector<const Step*> statements;
  for (const Step* step = site.step; step && step->began > time; step = step->outer) {
    const ir::Node& node = *step->node;
    const bool is_editable =
        !node.span.in_macro && step->function->origin == ir::Function::Origin::kProgram;
    if (node.op == ir::Op::kStatement && node.has(ir::kInBlock) && is_editable)
      statements.insert(statements.begin(), step);
  }
  return statements;
}

Clause clause_without_range(const WrongSide& wrong) {
  const Origin& origin = *wrong.origin;
  if (wrong.use.side != Side::kDevice || wrong.use.object != origin.target) return {};
  if (origin.kind == Origin::Kind::kUnattached && origin.clause &&
      origin.clause.item->shape == ir::Shape::kPointer)
    return origin.clause;
  const bool was_not_found =
      origin.kind == Origin::Kind::kLookUp || origin.kind == Origin::Kind::kUnattached;
  return was_not_found && !wrong.is_present ? wrong.named_without_range : Clause{};
}

std::optional<std::pair<ObjectId, Mapping>> mapped_holder(const Context& context,
                                                          const State& state, ObjectId object) {
  for (const NamedWithoutRange* named : context.all<NamedWithoutRange>()) {
    const ObjectState* holder = context.trace.find(state, named->pointee.object);
    if (holder && holder->named_without_range == named->clause &&
        llvm::is_contained(pointees(holder->contents), object)) {
      return std::pair(named->pointee.object, Mapping{.created_by = named->clause});
    }
  }
  std::set<ObjectId> seen;
  for (const Mapped* mapped : context.all<Mapped>()) {
    const ObjectState* holder =
        seen.insert(mapped->object).second ? context.trace.find(state, mapped->object) : nullptr;
    if (!holder || holder->mappings.empty() || !holder->mappings.front().created_by) continue;
    const Mapping& mapping = holder->mappings.front();
    const bool is_plain =
        !mapping.holds_only_pointer && mapping.created_by.item->shape != ir::Shape::kPointer;
    if (is_plain && llvm::is_contained(pointees(holder->contents), object))
      return std::pair(mapped->object, mapping);
  }
  return std::nullopt;
}

bool is_never_released(const Context& context, const OutdatedRead& read) {
  const Clause& exit = read.mark.missed;
  if (read.mark.kind != Mark::Kind::kDeviceNewer || !exit ||
      directive_of(exit).construct != Construct::kExit)
    return false;
  return read.mapping && read.mapping->dynamic > 0 && read.mapping->structured == 0 &&
         llvm::none_of(context.of<Unmapped>(read.use.object), [&](const Unmapped* event) {
           return time_of(event->clause) > time_of(exit);
         });
}

}  // namespace ferry::rules
