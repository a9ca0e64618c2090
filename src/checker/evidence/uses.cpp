#include "checker/evidence/uses.h"

#include "checker/analysis/memory/memory.h"

namespace ferry::evidence {
namespace {

using ir::Construct;

}  // namespace

const Use* device_use(const Event& event) {
  const auto* wrong = std::get_if<WrongSide>(&event);
  const Use* use = wrong ? &wrong->use : std::get_if<Use>(&event);
  return use && use->side == Side::kDevice ? use : nullptr;
}

DeviceUses device_uses(const Evidence& evidence, ObjectId object, Time from, Time to) {
  DeviceUses uses;
  const Prover prover = evidence.prover();
  std::vector<Region> written;
  for (const Event* event : evidence.history(object)) {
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

Time end_of(const Evidence& evidence, const Execution& execution) {
  const auto is_inside = [&](const Execution* inner) {
    while (inner && inner != &execution) inner = inner->enclosing;
    return inner != nullptr;
  };
  const auto& all = evidence.trace.executions;
  auto next = std::ranges::upper_bound(all, execution.site.time, {},
                                       [](const Execution& other) { return other.site.time; });
  next = std::find_if(next, all.end(), [&](const Execution& other) { return !is_inside(&other); });
  return next == all.end() ? ~Time{0} : next->site.time;
}

std::optional<Region> whole_object(const Evidence& evidence, const State& state, ObjectId id) {
  const ObjectState* object = evidence.trace.find(state, id);
  return object && object->size ? std::optional(Region{0, *object->size}) : std::nullopt;
}

bool is_unset_on_host(const Evidence& evidence, const Execution& execution, ObjectId id) {
  const ObjectState* object = evidence.trace.find(execution.before, id);
  if (!object || object->is_lost || evidence.trace.objects[id].first_written) return false;
  const Contents& contents = object->contents;
  const auto came_back = [&](const Transferred* transfer) {
    return transfer->destination == Side::kHost && time_of(transfer->clause) < execution.site.time;
  };
  return contents.background == Contents::Background::kUnset && contents.cells.empty() &&
         contents.spreads.empty() && llvm::none_of(evidence.of<Transferred>(id), came_back);
}

bool leaves_array(const Evidence& evidence, const Clause& clause, ObjectId object,
                  const Region& region) {
  const Prover prover = evidence.prover();
  const auto leaves = [&](const Polynomial& start, const std::optional<Polynomial>& end) {
    return region.is_bounded() &&
           (prover.less(region.start, start) || (end && prover.less(*end, region.end())));
  };
  const std::optional<Region> whole = whole_object(evidence, clause.execution->before, object);
  if (whole && leaves(0, whole->size)) return true;
  // An array that knows its shape may lie in a larger one, and cannot name the rest of that.
  const auto axes = evidence.trace.axes.find({clause.execution, clause.item});
  if (axes == evidence.trace.axes.end() || axes->second.empty()) return false;
  const Axis& last = axes->second.back();
  for (const Named* named : evidence.of<Named>(object)) {
    if (named->clause != clause) continue;
    return leaves(named->base, last.extent ? std::optional(named->base + *last.extent * last.stride)
                                           : std::nullopt);
  }
  return false;
}

std::optional<Region> region_of(const Evidence& evidence, const Clause& clause, ObjectId object) {
  for (const Named* named : evidence.of<Named>(object)) {
    if (named->clause == clause) return named->region;
  }
  return std::nullopt;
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

std::optional<std::pair<ObjectId, Mapping>> mapped_holder(const Evidence& evidence,
                                                          const State& state, ObjectId object) {
  for (const NamedWithoutRange* named : evidence.all<NamedWithoutRange>()) {
    const ObjectState* holder = evidence.trace.find(state, named->pointee.object);
    if (holder && holder->named_without_range == named->clause &&
        llvm::is_contained(pointees(holder->contents), object)) {
      return std::pair(named->pointee.object, Mapping{.created_by = named->clause});
    }
  }
  std::set<ObjectId> seen;
  for (const Mapped* mapped : evidence.all<Mapped>()) {
    const ObjectState* holder =
        seen.insert(mapped->object).second ? evidence.trace.find(state, mapped->object) : nullptr;
    if (!holder || holder->mappings.empty() || !holder->mappings.front().created_by) continue;
    const Mapping& mapping = holder->mappings.front();
    const bool is_plain =
        !mapping.holds_only_pointer && mapping.created_by.item->shape != ir::Shape::kPointer;
    if (is_plain && llvm::is_contained(pointees(holder->contents), object))
      return std::pair(mapped->object, mapping);
  }
  return std::nullopt;
}

const Transferred* short_transfer(const Evidence& evidence, ObjectId object, const Mark& mark,
                                  const Use& read, Side destination) {
  const auto transfers = evidence.of<Transferred>(object);
  for (const Transferred* transfer : llvm::reverse(transfers)) {
    const Clause& clause = transfer->clause;
    const bool is_between = time_of(clause) > mark.site.time && time_of(clause) < read.site.time;
    if (is_between && transfer->destination == destination &&
        clause.item->shape == ir::Shape::kSection &&
        llvm::is_contained(mark.exceptions, transfer->region))
      return transfer;
  }
  return nullptr;
}

Clause late_exit(const Evidence& evidence, const StorageEnded& event) {
  for (const Named* named : evidence.of<Named>(event.object)) {
    const Clause& late = named->clause;
    if (event.is_freed && directive_of(late).construct == ir::Construct::kExit &&
        time_of(late) > event.site.time && late.item->action == ir::Action::kMap)
      return late;
  }
  return {};
}

bool is_never_released(const Evidence& evidence, const OutdatedRead& read) {
  const Clause& exit = read.mark.missed;
  if (read.mark.kind != Mark::Kind::kDeviceNewer || !exit ||
      directive_of(exit).construct != Construct::kExit)
    return false;
  return read.mapping && read.mapping->dynamic > 0 && read.mapping->structured == 0 &&
         llvm::none_of(evidence.of<Unmapped>(read.use.object), [&](const Unmapped* event) {
           return time_of(event->clause) > time_of(exit);
         });
}

}  // namespace ferry::evidence
