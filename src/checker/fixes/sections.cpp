// Fixes that make a clause name other elements.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {
namespace {

// A pointer that knows its shape may lead into a larger array, and cannot name the rest of that.
bool leaves_bounds(const Evidence& evidence, const Named& named, const Region& region) {
  const auto axes = evidence.trace.axes.find({named.clause.execution, named.clause.item});
  if (axes == evidence.trace.axes.end() || axes->second.empty()) return false;
  const Axis& last = axes->second.back();
  const bool has_sure_end = named.clause.item->descriptor_size > 0 && last.extent;
  return evidence.prover().less(region.start, named.base) ||
         (has_sure_end &&
          evidence.prover().less(named.base + *last.extent * last.stride, region.end()));
}

// If an end was given for a length, the section was meant to stop at that end.
Region intended(const Evidence& evidence, const ExceedsObject& event) {
  const Prover prover = evidence.prover();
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

// A region needs what its kernels use. Data that stays mapped needs one range for all its life.
std::optional<Region> infer_range(const Evidence& evidence, const NamedWithoutRange& named,
                                  const DeviceUses& uses) {
  const ObjectId id = named.pointee.object;
  const State& state = named.clause.execution->before;
  const ObjectState* object = evidence.trace.find(state, id);
  if (object && object->mappings.size() == 1 && object->mappings.front().region.is_bounded() &&
      named.needs_elements)
    return object->mappings.front().region;
  std::optional<Region> allocated = whole_object(evidence, state, id);
  if (allocated) allocated = Region{named.pointee.number, allocated->size - named.pointee.number};
  std::optional<Region> used = uses.hull;
  const bool starts_later = used && evidence.prover().less(named.pointee.number, used->start);
  if (starts_later && named.clause.item->to_device)
    used = Region{named.pointee.number, used->end() - named.pointee.number};

  std::optional<Region> guessed;
  for (const auto& candidate :
       is_structured(named.clause) ? std::array{used, allocated} : std::array{allocated, used}) {
    const auto data =
        candidate ? evidence.section(named.clause, named.pointee.number, *candidate) : std::nullopt;
    if (data && !data->is_guess) return candidate;
    if (data && !guessed) guessed = candidate;
  }
  return guessed;
}

}  // namespace

void resize_clause(const Evidence& evidence, Rewriter& rewriter, const Clause& clause,
                   ObjectId object, const Region& region, std::optional<Direction> direction) {
  const auto names = evidence.of<Named>(object);
  const auto named =
      llvm::find_if(names, [&](const Named* event) { return event->clause == clause; });
  const ir::Item& item = *clause.item;
  const std::optional<Data> range =
      named == names.end() || (item.shape == ir::Shape::kWhole && item.axes.empty())
          ? std::nullopt
          : evidence.section(clause, (*named)->base, region);
  if (!range || leaves_bounds(evidence, **named, region)) return rewriter.give_up();
  rewriter.change_item(directive_of(clause), item, direction, range);
}

std::optional<report::Fix> widen_mapping(const Evidence& evidence, ObjectId object,
                                         const Mapping& mapping, const Region& wanted,
                                         Direction also_needed, bool is_certain) {
  const Clause& creator = mapping.created_by;
  const Prover prover = evidence.prover();
  const std::optional<Region> whole =
      creator ? whole_object(evidence, creator.execution->before, object) : std::nullopt;
  if (!creator || (whole && share_a_byte(wanted, wanted, {*whole}, prover))) return std::nullopt;
  Rewriter rewriter = evidence.rewriter();
  Direction direction = direction_of(creator);
  direction.to_device |= also_needed.to_device;
  direction.to_host |= also_needed.to_host && is_structured(creator);
  resize_clause(evidence, rewriter, creator, object, wanted, direction);

  const auto unmappings = evidence.of<Unmapped>(object);
  const auto last = llvm::find_if(unmappings, [&](const Unmapped* event) {
    return time_of(event->clause) >= time_of(creator);
  });
  const Time end = is_structured(creator)     ? end_of(evidence, *creator.execution)
                   : last == unmappings.end() ? ~Time{0}
                                              : time_of((*last)->clause);
  std::set<const ir::Item*> done{creator.item};
  for (const Named* named : evidence.of<Named>(object)) {
    const Clause& clause = named->clause;
    const bool is_same_section = covers(named->region, mapping.region, prover) &&
                                 covers(mapping.region, named->region, prover);
    if (time_of(clause) < time_of(creator) || time_of(clause) > end ||
        clause.item->shape != ir::Shape::kSection || !is_same_section)
      continue;
    if (done.insert(clause.item).second) resize_clause(evidence, rewriter, clause, object, wanted);
  }
  return rewriter.finish(is_certain);
}

std::optional<report::Fix> fit_to_allocation(const Evidence& evidence, const ExceedsObject& event) {
  Rewriter rewriter = evidence.rewriter();
  std::set<const ir::Item*> done;
  for (const Named* named : evidence.of<Named>(event.object)) {
    if (named->region != event.region || !done.insert(named->clause.item).second) continue;
    resize_clause(evidence, rewriter, named->clause, event.object, intended(evidence, event));
  }
  // It may be the allocation that is too small.
  return rewriter.finish(false);
}

std::optional<report::Fix> cover_uses(const Evidence& evidence, const OutsideMapping& outside) {
  const Clause& clause = outside.mapping.created_by;
  const ObjectId object = outside.use.object;
  std::optional<Region> wanted = outside.mapping.region;
  for (const OutsideMapping* other : evidence.of<OutsideMapping>(object)) {
    if (wanted && other->mapping.created_by == clause)
      wanted = hull_of(*wanted, other->use.region, evidence.prover());
  }
  if (!wanted) wanted = whole_object(evidence, clause.execution->before, object);
  if (!wanted) return std::nullopt;
  return widen_mapping(evidence, object, outside.mapping, *wanted, {}, true);
}

std::optional<report::Fix> add_range(const Evidence& evidence, const NamedWithoutRange& named,
                                     llvm::ArrayRef<const NamedWithoutRange*> clauses,
                                     const DeviceUses& uses) {
  const std::optional<Region> range = infer_range(evidence, named, uses);
  if (!range) return std::nullopt;
  Rewriter rewriter = evidence.rewriter();
  for (const NamedWithoutRange* other : clauses) {
    const auto data = evidence.section(other->clause, other->pointee.number, *range);
    if (!data) return std::nullopt;
    rewriter.change_item(directive_of(other->clause), *other->clause.item, std::nullopt, data);
  }
  return rewriter.finish(true);
}

std::optional<report::Fix> cover_both(const Evidence& evidence, ObjectId object,
                                      const Mapping& first, const Region& second,
                                      Direction needed) {
  if (!first.created_by) return std::nullopt;
  // A kernel maps an array variable whole, and GCC then wants all of it present.
  const std::optional<Region> both =
      evidence.trace.objects[object].variable
          ? whole_object(evidence, first.created_by.execution->before, object)
          : hull_of(first.region, second, evidence.prover());
  if (!both) return std::nullopt;
  // What lies between the windows must go to the device if it is going to come back.
  needed.to_device |= needed.to_host || first.created_by.item->to_host;
  return widen_mapping(evidence, object, first, *both, needed, false);
}

}  // namespace ferry::fixes
