#include "checker/analysis/device/present_table.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/device/changes.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/device/queues.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Action;

struct Lookup {
  enum class Result : std::uint8_t { kAbsent, kPresent, kPartly, kPerhaps };
  Result result = Result::kAbsent;
  std::size_t index = 0;
};
using Result = Lookup::Result;

bool is_mapped_whole(const ObjectState& object, const Prover& prover) {
  return object.mappings.size() == 1 && object.size &&
         covers(object.mappings.front().region, {0, *object.size}, prover);
}

Lookup find_mapping(const ObjectState& object, const Region& region, const Prover& prover) {
  // A section of unknown size still lies within its array.
  if (is_mapped_whole(object, prover) &&
      !are_disjoint(object.mappings.front().region, region, prover))
    return {Result::kPresent, 0};
  Lookup found;
  for (const auto& [index, mapping] : llvm::enumerate(object.mappings)) {
    if (covers(mapping.region, region, prover)) return {Result::kPresent, index};
    if (are_disjoint(mapping.region, region, prover) || found.result == Result::kPartly) continue;
    const bool sticks_out = mapping.has_known_extent && region.has_exact_ends() &&
                            share_a_byte(region, region, {mapping.region}, prover) &&
                            share_a_byte(region, mapping.region, {}, prover);
    found = {sticks_out ? Result::kPartly : Result::kPerhaps, index};
  }
  return found;
}

// Returns whether there is one tracked object to work on, having given up on any others.
bool resolves(Machine& machine, const Target& target) {
  const Value& address = target.address;
  if (address.is_address() && machine.is_managed(address.object)) return false;
  if (address.is_address() && !target.is_one_of_many && address.side == Side::kHost) {
    return !machine.look(address.object).is_lost && !target.is_empty;
  }
  if (address.is_address() && address.origin &&
      address.origin->kind == Origin::Kind::kOverwritten) {
    const Use use{.object = address.object,
                  .region = target.region,
                  .site = machine.site(target.item().span)};
    machine.report(WrongSide{.use = use, .origin = address.origin, .state = machine.state});
  }
  const LossKind kind =
      address.side == Side::kHost ? LossKind::kOneOfSeveral : LossKind::kDevicePointer;
  for (const ObjectId id : address.targets())
    forget_presence(machine, id, {kind, target.item().span});
  return false;
}

bool fits_object(Machine& machine, const Target& target) {
  const ObjectId id = target.address.object;
  const std::optional<Polynomial> size = machine.look(id).size;
  const std::int64_t member_size = target.region.repeats.empty() ? target.item().array_size : 0;
  if ((!size && member_size == 0) || !target.region.has_exact_ends() || target.item().implicit)
    return true;
  const Region room = member_size > 0 ? Region{target.base, member_size} : Region{0, *size};
  const Prover prover = machine.prover();
  if (!surely_exceeds(target.region.end(), room.end(), prover) &&
      !prover.less(target.region.start, room.start))
    return true;
  machine.report(ExceedsObject{target.clause, id, target.region, room});
  return false;
}

void report_absent(Machine& machine, const Target& target) {
  const ObjectId id = target.address.object;
  const ObjectState& object = machine.look(id);
  machine.report(
      Absent{target.clause, id, target.region, object.unmapped_by, object.named_without_range});
  if (target.item().must_be_present) forget_reported_absence(machine, id);
}

// A descriptor is different: every compiler maps it, as a part of its parent.
bool is_lone_pointer(const Mapping& mapping) {
  return mapping.holds_only_pointer && mapping.created_by.item->descriptor_size == 0;
}

// Where a compiler has not made the provisional mapping, a written clause is the first or the last.
bool overrides(const ir::Item& item, const Mapping& mapping) {
  return mapping.is_provisional && !item.implicit && !item.provisional;
}

// Returns whether the target can go on as if it were present.
bool accept_overlap(Machine& machine, const Target& target, const Lookup& lookup) {
  const ObjectId id = target.address.object;
  const Mapping mapping = machine.look(id).mappings[lookup.index];
  const bool is_sibling = mapping.created_by.execution == target.clause.execution;
  const bool is_lenient = target.item().implicit || target.item().shape == ir::Shape::kGraph;
  if (lookup.result != Result::kPartly || (is_lenient && !mapping.holds_only_pointer)) return true;
  if (!is_lenient && !is_sibling && !is_lone_pointer(mapping))
    machine.report(PartlyPresent{target.clause, id, target.region, mapping});
  machine.edit(id).mappings[lookup.index].has_known_extent = false;
  forget_presence(machine, id, {});
  return false;
}

// OpenMP changes a count at most once for each construct, however many of its items lie in the mapping.
bool counts_once(const Execution*& last_counted_by, const Target& target, const Lookup& lookup) {
  const Execution* execution = target.clause.execution;
  return std::exchange(last_counted_by, execution) == execution &&
         execution->directive->one_count && lookup.result == Result::kPresent;
}

void count_up(Mapping& mapping, const Target& target, Lifetime lifetime) {
  if (lifetime == Lifetime::kStructured) {
    ++mapping.structured;
    return;
  }
  ++mapping.dynamic;
  mapping.entered_by = target.clause;
  if (target.item().shape == ir::Shape::kGraph && mapping.graphs++ == 0)
    mapping.element_type = target.element_type;
}

void create(Machine& machine, const Target& target, Lifetime lifetime) {
  const ObjectId id = target.address.object;
  const ir::Item& item = target.item();
  const Region hull = target.region.hull();
  ObjectState& object = machine.edit(id);
  const bool is_new = !object.may_be_present;
  // A clause that copies states the extent that it needs, even if the data is there already.
  const bool states_extent =
      !item.must_be_present && !item.implicit && (item.to_device || item.to_host);
  Mapping mapping{.region = hull.has_exact_ends() ? Region{hull.start, hull.size} : hull,
                  .has_known_extent = hull.has_exact_ends() && (is_new || states_extent),
                  .by_library = item.shape == ir::Shape::kGraph,
                  .is_provisional = item.provisional,
                  .created_by = target.clause,
                  .raised_by = target.clause.execution};
  count_up(mapping, target, lifetime);
  object.mappings.push_back(mapping);
  object.was_mapped = true;
  if (target.meant || item.must_be_present) return;
  if (!object.has_lost_mapping) object.doubt = nullptr;
  object.is_forgotten = false;
  lift_suspicion(machine, id, Side::kDevice);
  if (target.sends()) {
    if (!is_new) clear_marks(machine, id, {Mark::Kind::kDeviceNewer}, mapping.region);
    transfer(machine, target.clause, id, target.region, Side::kDevice);
    return;
  }
  clear_marks(machine, id, {Mark::Kind::kHostNewer}, mapping.region);
  // libferry sends the blocks that hold pointers even so.
  const bool may_be_sent =
      mapping.by_library &&
      (!target.element_type || holds_pointers(machine.trace.program, target.element_type));
  if (!is_new || may_be_sent) return;
  const auto mark = [&](Mark::Kind kind) {
    add_mark(machine, id,
             {.kind = kind,
              .region = mapping.region,
              .site = machine.site(item.span),
              .cause = target.clause});
  };
  if (mapping.by_library) mark(Mark::Kind::kChanged);
  if (!item.zeroed) mark(Mark::Kind::kUnset);
}

// Only some compilers map the pointer of a member whose parent is absent. A clause that names the
// parent later cannot count on that.
void drop_lone_pointers(Machine& machine, ObjectId id, const Region& region) {
  const Prover prover = machine.prover();
  const auto is_lone = [&](const Mapping& mapping) {
    return is_lone_pointer(mapping) && covers(region, mapping.region, prover);
  };
  if (llvm::none_of(machine.look(id).mappings, is_lone)) return;
  ObjectState& object = machine.edit(id);
  std::erase_if(object.mappings, is_lone);
  std::erase_if(object.attachments, [&](const Attachment& attachment) {
    return covers(region, attachment.slots, prover);
  });
}

// A region leaves data that is present as it found it, so it need not be known which block it names.
bool changes_nothing(const Machine& machine, const Target& target, Lifetime lifetime) {
  const bool is_vague = target.is_one_of_many || !target.address.is_address();
  const auto is_there = [&](ObjectId id) {
    const bool is_needed_there =
        target.item().must_be_present && !machine.look(id).mappings.empty();
    return is_needed_there || is_wholly_present(machine, id) ||
           (!target.address.loss && is_present(machine, id, target.region) == true);
  };
  return is_vague && lifetime == Lifetime::kStructured && !target.item().always &&
         llvm::all_of(target.address.targets(), is_there);
}

void map(Machine& machine, Target& target, Lifetime lifetime) {
  if (changes_nothing(machine, target, lifetime) || !resolves(machine, target)) return;
  const ObjectId id = target.address.object;
  const ir::Item& item = target.item();
  if (!fits_object(machine, target)) return lose(machine, target.address, {});
  if (machine.look(id).mappings.size() > limits::kMostMappings)
    return lose(machine, target.address, {LossKind::kCapacity, item.span});
  if (!item.implicit) drop_lone_pointers(machine, id, target.region);
  const Lookup lookup = find_mapping(machine.look(id), target.region, machine.prover());
  if (lookup.result == Result::kAbsent) {
    // An array that only some paths allocate need be present only on those; see confirm_absence().
    const bool may_not_exist = target.address.may_be_null && item.implicit;
    const bool is_absent = item.must_be_present && !machine.look(id).may_be_present;
    if (is_absent && !may_not_exist) report_absent(machine, target);
    if (item.only_if_present) return;
    create(machine, target, lifetime);
    machine.edit(id).mappings.back().is_presumed = is_absent && may_not_exist;
  } else {
    if (!accept_overlap(machine, target, lookup)) return;
    Mapping& mapping = machine.edit(id).mappings[lookup.index];
    const bool is_first = overrides(item, mapping) && mapping.structured + mapping.dynamic == 1;
    if (!counts_once(mapping.raised_by, target, lookup)) count_up(mapping, target, lifetime);
    const bool is_sibling = mapping.created_by.execution == target.clause.execution;
    if (lookup.result == Result::kPerhaps && !item.implicit) {
      // It may be a mapping of its own, beside the one that is known, unless it makes none.
      mapping.has_known_extent = false;
      if (!item.must_be_present) forget_values(machine, id, {LossKind::kSomePaths, item.span});
      if (item.to_device) lift_suspicion(machine, id, Side::kDevice);
    } else if (target.sends() && !target.meant) {
      const bool copies = item.always || (is_sibling && !item.implicit) || is_first;
      (copies ? transfer : note_missed_transfer)(machine, target.clause, id, target.region,
                                                 Side::kDevice);
    }
  }
  target.is_counted = true;
  machine.record(Mapped{target.clause, id, target.region, lookup.result == Result::kAbsent});
}

void map_holder(Machine& machine, Target& target, Lifetime lifetime) {
  const ObjectId id = target.holder.object;
  const ObjectState& holder = machine.look(id);
  const Lookup lookup = find_mapping(holder, target.slots, machine.prover());
  if (lookup.result == Result::kAbsent && !holder.may_be_present) {
    Region hull = target.slots.hull();
    if (target.item().descriptor_size > 0)
      hull.size = hull.size + (target.item().descriptor_size - sizeof(void*));
    machine.edit(id).mappings.push_back({.region = {hull.start, hull.size},
                                         .holds_only_pointer = true,
                                         .created_by = target.clause});
    count_up(machine.edit(id).mappings.back(), target, lifetime);
  } else if (lookup.result != Result::kAbsent && holder.mappings[lookup.index].holds_only_pointer) {
    count_up(machine.edit(id).mappings[lookup.index], target, lifetime);
  } else {
    return;
  }
  target.holder_is_counted = true;
}

bool has_holder(const Machine& machine, const Target& target) {
  return target.holder.is_address() && !machine.look(target.holder.object).is_lost;
}

// Calls `act` with the target, once for each of its holder's alternatives.
void for_each_holder(Machine& machine, Target& target, llvm::function_ref<void(Target&)> act) {
  if (!has_alternatives(target.holder)) return act(target);
  const Target before = target;
  for (const ObjectId id : before.holder.candidates) {
    if (before.address.is_address() && exclude_each_other(machine, before.address.object, id))
      continue;
    Target single = before;
    single.holder = address_in(before.holder, id);
    act(single);
    target.is_attached |= single.is_attached;
    target.holder_is_counted |= single.holder_is_counted;
  }
}

void attach(Machine& machine, Target& target, Lifetime lifetime) {
  for (const ObjectId candidate : target.holder.candidates)
    forget_presence(machine, candidate, {LossKind::kOneOfSeveral, target.item().span});
  if (!has_holder(machine, target)) return;
  const ObjectId id = target.holder.object;
  if (target.item().maps_holder) map_holder(machine, target, lifetime);
  const std::optional<bool> holder_is_present = is_present(machine, id, target.slots);
  const Value& address = target.address;
  const bool has_pointee =
      address.is_address() &&
      (!machine.look(address.object).mappings.empty() || machine.is_managed(address.object));
  if (holder_is_present == false ||
      (address.is_address() && !has_pointee && !machine.look(address.object).may_be_present)) {
    return;
  }
  clear_marks(machine, id, {Mark::Kind::kUnset, Mark::Kind::kHostNewer}, target.slots);
  std::vector<Attachment>& attachments = machine.edit(id).attachments;
  target.is_attached = true;
  const Prover prover = machine.prover();
  for (Attachment& attachment : attachments) {
    if (!attachment.is_sure || !covers(attachment.slots, target.slots, prover)) continue;
    if (covers(target.slots, attachment.slots, prover)) ++attachment.count;
    if (!attachment.value) {
      attachment.overwritten_by = {};
      attachment.target = kNoObject;
      return;
    }
  }
  const bool is_sure =
      holder_is_present == true && has_pointee && !machine.is_one_of_many(target.holder);
  attachments.push_back({.slots = target.slots,
                         .is_sure = is_sure,
                         .made_by = target.clause,
                         .target = is_sure ? address.object : kNoObject,
                         .made_at = machine.site(target.item().span)});
}

void detach(Machine& machine, const Target& target) {
  if (!has_holder(machine, target)) return;
  const Prover prover = machine.prover();
  const bool is_one =
      machine.trace.objects[target.holder.object].is_family && target.is_one_of_many;
  std::erase_if(machine.edit(target.holder.object).attachments, [&](Attachment& attachment) {
    if (!attachment.is_sure || are_disjoint(attachment.slots, target.slots, prover)) return false;
    if (is_one || !covers(target.slots, attachment.slots, prover)) {
      attachment.is_sure = false;
      return false;
    }
    return --attachment.count == 0 || target.item().finalize;
  });
}

void count_down(Mapping& mapping, const Target& target, Lifetime lifetime) {
  const bool one_count = target.clause.execution->directive->one_count;
  int& own = lifetime == Lifetime::kStructured ? mapping.structured : mapping.dynamic;
  int& other = lifetime == Lifetime::kStructured ? mapping.dynamic : mapping.structured;
  if (target.item().finalize) {
    own = 0;
    if (one_count) other = 0;
  } else if (own > 0) {
    --own;
  } else if (one_count && other > 0) {
    --other;
  }
  if (target.item().shape == ir::Shape::kGraph && mapping.graphs > 0) --mapping.graphs;
  mapping.graphs = std::min(mapping.graphs, mapping.dynamic);
}

void release(Machine& machine, Target& target, Lifetime lifetime) {
  if (!target.is_counted || !resolves(machine, target)) {
    target.is_counted = false;
    return;
  }
  const ObjectId id = target.address.object;
  if (lifetime == Lifetime::kDynamic && target.item().to_host && !fits_object(machine, target)) {
    lose(machine, target.address, {});
  }
  if (lifetime == Lifetime::kDynamic && machine.look(id).has_lost_mapping)
    machine.edit(id).has_lost_mapping = false;
  const Lookup lookup = find_mapping(machine.look(id), target.region, machine.prover());
  if (lookup.result == Result::kAbsent) {
    if (target.item().must_be_present && !machine.look(id).may_be_present)
      report_absent(machine, target);
    return;
  }
  if (lifetime == Lifetime::kDynamic && lookup.result != Result::kPresent) {
    // One section may release several mappings, or the wrong one.
    if (machine.look(id).mappings.size() > 1)
      return forget_presence(machine, id, {LossKind::kSomePaths, target.item().span});
    if (target.item().to_host && !accept_overlap(machine, target, lookup)) return;
  }
  Mapping& mapping = machine.edit(id).mappings[lookup.index];
  if (!counts_once(mapping.lowered_by, target, lookup) || target.item().finalize)
    count_down(mapping, target, lifetime);
}

// The target may have given `reader` the object's current values, or those of one member of it.
void allow_for_copy(Machine& machine, const Target& target, ObjectId id, Side reader) {
  if (!target.is_one_of_many || target.item().shape == ir::Shape::kGraph)
    return lift_suspicion(machine, id, reader);
  for (Suspicion& suspicion : machine.edit(id).suspicions)
    suspicion.spares_one |= suspicion.reader == reader;
}

void copy_back(Machine& machine, const Target& target) {
  if (!target.fetches() || target.meant) return;
  for (const ObjectId id : target.address.targets())
    allow_for_copy(machine, target, id, Side::kHost);
  if (!target.is_counted) return;
  const ObjectId id = target.address.object;
  const ObjectState& object = machine.look(id);
  const Lookup lookup = find_mapping(object, target.region, machine.prover());
  if (lookup.result == Result::kAbsent && !object.may_be_present) return;
  const Mapping* mapping =
      lookup.result == Result::kAbsent ? nullptr : &object.mappings[lookup.index];
  const bool is_last =
      mapping && overrides(target.item(), *mapping) && mapping->structured + mapping->dynamic == 1;
  const bool stays = mapping && mapping->is_counted() && !is_last;
  if (stays && !target.item().always) {
    note_missed_transfer(machine, target.clause, id, target.region, Side::kHost);
  } else if (object.may_be_present && !target.item().always) {
    machine.record(Transferred{target.clause, id, target.region, Side::kHost});
    clear_marks(machine, id, {Mark::Kind::kDeviceNewer, Mark::Kind::kHostNewer}, target.region);
  } else {
    transfer(machine, target.clause, id, target.region, Side::kHost);
  }
}

void remove_uncounted(Machine& machine, const Clause& clause, ObjectId id) {
  for (std::size_t index = machine.look(id).mappings.size(); index-- > 0;) {
    const Mapping mapping = machine.look(id).mappings[index];
    if (mapping.is_counted()) continue;
    if (!machine.look(id).may_be_present) {
      queue_unmap(machine, clause, id, mapping.region);
      discard_device_copy(machine, clause, id, mapping.region);
    } else {
      clear_marks(machine, id, {Mark::Kind::kUnset, Mark::Kind::kHostNewer, Mark::Kind::kChanged},
                  mapping.region);
      if (!clause.item->must_be_present)
        note_missed_transfer(machine, clause, id, mapping.region, Side::kHost);
    }
    const Prover prover = machine.prover();
    ObjectState& object = machine.edit(id);
    object.mappings.erase(object.mappings.begin() + index);
    object.unmapped_by = clause;
    std::erase_if(object.attachments, [&](const Attachment& attachment) {
      if (object.may_be_present) return false;
      return object.mappings.empty() || covers(mapping.region, attachment.slots, prover);
    });
    machine.record(Unmapped{clause, id});
  }
}

void release_holder(Machine& machine, const Target& target, Lifetime lifetime) {
  if (!target.holder_is_counted || !has_holder(machine, target)) return;
  const ObjectId id = target.holder.object;
  const Lookup lookup = find_mapping(machine.look(id), target.slots, machine.prover());
  if (lookup.result == Result::kAbsent) return;
  Mapping& mapping = machine.edit(id).mappings[lookup.index];
  if (mapping.holds_only_pointer) count_down(mapping, target, lifetime);
  remove_uncounted(machine, target.clause, id);
}

}  // namespace

void enter(Machine& machine, std::span<Target> targets, Lifetime lifetime) {
  for (Target& target : targets) {
    const bool maps =
        target.item().action == Action::kMap || target.item().shape == ir::Shape::kGraph;
    if (maps) map(machine, target, lifetime);
    if (target.is_counted) continue;
    for (const ObjectId id : target.address.targets()) lift_suspicion(machine, id, Side::kDevice);
  }
  for (Target& target : targets) {
    const Action action = target.item().action;
    if (action != Action::kMap && action != Action::kAttach) continue;
    for_each_holder(machine, target, [&](Target& single) { attach(machine, single, lifetime); });
  }
}

void leave(Machine& machine, std::span<Target> targets, Lifetime lifetime) {
  for (Target& target : targets) {
    if (lifetime == Lifetime::kDynamic) {
      target.is_counted = target.item().action == Action::kMap;
      target.is_attached = true;
      target.holder_is_counted = target.item().maps_holder;
    }
    if (target.is_attached)
      for_each_holder(machine, target, [&](Target& single) { detach(machine, single); });
  }
  for (Target& target : targets) release(machine, target, lifetime);
  for (const Target& target : targets) copy_back(machine, target);
  for (Target& target : targets) {
    if (target.is_counted) remove_uncounted(machine, target.clause, target.address.object);
    for_each_holder(machine, target,
                    [&](Target& single) { release_holder(machine, single, lifetime); });
    if (target.meant && machine.look(*target.meant).named_without_range) {
      machine.edit(*target.meant).named_without_range = {};
    }
  }
}

void update(Machine& machine, const Target& target) {
  const Value& address = target.address;
  const bool is_vague = target.is_one_of_many || !address.is_address();
  for (const ObjectId id : address.targets()) {
    machine.trace.would_gain_by_unrolling |= machine.trace.objects[id].is_family;
    const auto forget = target.item().to_host ? forget_device_work : forget_values;
    if (is_vague) forget(machine, id, {LossKind::kOneOfSeveral, target.item().span});
    if (is_vague || machine.look(id).is_lost)
      allow_for_copy(machine, target, id, target.item().to_host ? Side::kHost : Side::kDevice);
  }
  if (is_vague || !resolves(machine, target)) return;
  if (!fits_object(machine, target)) return forget_values(machine, address.object, {});
  const ObjectState& object = machine.look(address.object);
  const Lookup lookup = find_mapping(object, target.region, machine.prover());
  if (lookup.result == Result::kAbsent && !object.may_be_present) {
    if (!target.item().only_if_present) report_absent(machine, target);
    return;
  }
  const bool may_span_pieces = object.mappings.size() > 1 && !target.region.repeats.empty();
  if (lookup.result == Result::kPartly && !may_span_pieces &&
      !accept_overlap(machine, target, lookup))
    return;
  transfer(machine, target.clause, address.object, target.region,
           target.item().to_host ? Side::kHost : Side::kDevice);
}

std::optional<bool> is_present(const Machine& machine, ObjectId id, const Region& region) {
  if (machine.is_managed(id)) return true;
  const ObjectState& object = machine.look(id);
  const Result result = find_mapping(object, region, machine.prover()).result;
  if (result == Result::kPresent) return true;
  if (result == Result::kAbsent && !object.may_be_present) return false;
  return std::nullopt;
}

bool is_wholly_present(const Machine& machine, ObjectId id) {
  return is_mapped_whole(machine.look(id), machine.prover());
}

void confirm_absence(Machine& machine, ObjectId id) {
  const ObjectState& object = machine.look(id);
  if (object.mappings.empty() || !object.mappings.front().is_presumed) return;
  const Mapping mapping = object.mappings.front();
  const Clause& clause = mapping.created_by;
  const bool is_sure = llvm::all_of(machine.state.facts, [&](const Fact& fact) {
    return !fact.is_choice || llvm::is_contained(clause.execution->before.facts, fact) ||
           (machine.varies(fact.subject) && is_testable(fact.subject, machine.symbols));
  });
  if (is_sure) machine.report(Absent{clause, id, mapping.region, object.unmapped_by});
  forget_presence(machine, id,
                  {is_sure ? LossKind::kNone : LossKind::kSomePaths, clause.item->span});
  machine.edit(id).mappings.front().is_presumed = false;
  machine.edit(id).is_reported_absent = is_sure;
}

void shut_down(Machine& machine) {
  const auto ends = [](const Mapping& mapping) { return !mapping.is_permanent; };
  State(machine.state).objects.for_each_difference({}, [&](ObjectId id) {
    if (llvm::none_of(machine.look(id).mappings, ends)) return;
    clear_marks(machine, id, {Mark::Kind::kUnset, Mark::Kind::kHostNewer, Mark::Kind::kChanged},
                Region::anywhere());
    ObjectState& object = machine.edit(id);
    std::erase_if(object.mappings, ends);
    object.attachments.clear();
  });
}

void end_storage(Machine& machine, ObjectId id, const ir::Span& span, bool is_freed) {
  const Site site = machine.site(span);
  queue_free(machine, site, id);
  // The test that guarded an earlier exit and free may always hold where the block was made.
  if (machine.look(id).may_be_freed) return;
  for (const Mapping& mapping : machine.look(id).mappings) {
    const bool is_left_over = mapping.dynamic > 0 || (is_freed && mapping.structured > 0);
    const bool is_guessed =
        mapping.created_by && mapping.created_by.item->shape == ir::Shape::kPointer;
    if (!is_left_over || mapping.holds_only_pointer || mapping.is_provisional || is_guessed)
      continue;
    machine.report(StorageEnded{site, id, mapping, is_freed, machine.state});
    break;
  }
}

}  // namespace ferry::analysis
