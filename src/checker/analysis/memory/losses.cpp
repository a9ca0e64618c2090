#include "checker/analysis/memory/losses.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/limits.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

void suspect(ObjectState& object, const Suspicion& suspicion) {
  if (object.suspicions.size() < limits::kMostSuspicions &&
      !llvm::is_contained(object.suspicions, suspicion))
    object.suspicions.push_back(suspicion);
}

// A library may well have written what seemed to be out of date.
void suspect_marks(ObjectState& object, const Loss* loss) {
  if (loss->kind == LossKind::kNone || loss->kind == LossKind::kLibraryCall) return;
  for (const Mark& mark : object.marks) {
    const std::optional<Side> reader = reader_of(mark);
    if (reader && mark.exceptions.empty() && !mark.is_probe && !mark.is_spared)
      suspect(object, {*reader, mark.region, loss});
  }
}

// The first loss is the cause of the later ones, but a gap outranks an approximation.
bool outranks(const Loss& loss, const Loss* doubt) {
  return loss.kind != LossKind::kNone && (!doubt || (is_gap(loss.kind) && !is_gap(doubt->kind)));
}

}  // namespace

std::optional<Side> reader_of(const Mark& mark) {
  using Kind = Mark::Kind;
  if (mark.kind == Kind::kChanged) return std::nullopt;
  return mark.kind == Kind::kUnset || mark.kind == Kind::kHostNewer ? Side::kDevice : Side::kHost;
}

// Scratch that kernels have set in part counts, since no transfer is missing there.
bool is_current_on_device(const ObjectState& object) {
  return llvm::none_of(object.marks, [](const Mark& mark) {
    return mark.kind == Mark::Kind::kHostNewer ||
           (mark.kind == Mark::Kind::kUnset && !mark.is_scratch);
  });
}

// Unseen code can reach every global at every call, so one that is in doubt already costs no copy.
void forget_values(Machine& machine, ObjectId id, const Loss& loss) {
  if (machine.look(id).doubts_only_unset) machine.edit(id).doubts_only_unset = false;
  const ObjectState& before = machine.look(id);
  if (before.is_lost) return;
  const bool raises_doubt =
      (before.may_be_present || !before.mappings.empty()) && outranks(loss, before.doubt);
  const bool is_news = before.was_mapped && !before.is_forgotten;
  const bool has_marks = !before.marks.empty() || std::ranges::max(before.marks.last_reported) >
                                                      std::ranges::min(before.marks.last_cleared);
  if (!has_marks && before.pending.empty() && !raises_doubt && !is_news) return;
  const Loss* kept = machine.keep(loss);
  ObjectState& object = machine.edit(id);
  suspect_marks(object, kept);
  if (raises_doubt) object.doubt = kept;
  object.marks.clear();
  object.pending.clear();
  object.marks.last_cleared.fill(machine.tick());
  object.is_forgotten = object.was_mapped;
  if (is_news) machine.record(Forgotten{id});
}

void forget_device_work(Machine& machine, ObjectId id, const Loss& loss) {
  const ObjectState& object = machine.look(id);
  const Loss* doubt = object.doubt;
  const bool is_current = is_current_on_device(object);
  const bool may_be_only_unset =
      (!doubt || object.doubts_only_unset) &&
      std::ranges::find(object.marks, Mark::Kind::kHostNewer, &Mark::kind) == object.marks.end();
  forget_values(machine, id, loss);
  if (is_current && machine.look(id).doubt != doubt) machine.edit(id).doubt = doubt;
  if (may_be_only_unset && machine.look(id).doubt) machine.edit(id).doubts_only_unset = true;
}

void forget_presence(Machine& machine, ObjectId id, const Loss& loss) {
  if (machine.look(id).is_reported_absent) machine.edit(id).is_reported_absent = false;
  const ObjectState& before = machine.look(id);
  if (before.is_lost) return;
  const bool is_entered = llvm::any_of(before.mappings, std::mem_fn(&Mapping::dynamic));
  const bool is_vague = before.attachments.size() == 1 &&
                        !before.attachments[0].slots.is_bounded() && !before.attachments[0].value;
  if (!before.may_be_present || before.named_without_range || is_entered || !is_vague) {
    ObjectState& object = machine.edit(id);
    object.may_be_present = true;
    object.has_lost_mapping |= is_entered && loss.kind != LossKind::kNone;
    object.named_without_range = {};
    for (Mapping& mapping : object.mappings) mapping.dynamic = mapping.graphs = 0;
    std::erase_if(object.mappings, [](const Mapping& mapping) { return !mapping.is_counted(); });
    object.attachments = {{.slots = Region::anywhere(), .is_sure = false}};
  }
  forget_values(machine, id, loss);
}

void forget_reported_absence(Machine& machine, ObjectId id) {
  const bool is_absent = is_really_absent(machine.look(id));
  forget_presence(machine, id, {});
  machine.edit(id).is_reported_absent = is_absent;
}

bool is_really_absent(const ObjectState& object) {
  const auto is_only_needed = [](const Mapping& mapping) {
    return mapping.created_by && mapping.created_by.item->must_be_present && mapping.dynamic == 0;
  };
  return llvm::all_of(object.mappings, is_only_needed) &&
         (!object.may_be_present || object.is_reported_absent);
}

void lose(Machine& machine, const Value& address, const Loss& loss) {
  for (const ObjectId id : reachable(machine, address.targets())) {
    if (machine.look(id).is_lost) continue;
    machine.record(Forgotten{id});
    const Loss* kept = machine.keep(loss);
    ObjectState& object = machine.edit(id);
    suspect_marks(object, kept);
    object = {.home = object.home,
              .is_lost = true,
              .may_be_present = true,
              .doubt = kept,
              .suspicions = std::move(object.suspicions)};
  }
}

void note_vague_use(Machine& machine, ObjectId id) {
  const ObjectState& object = machine.look(id);
  if (object.is_lost || object.is_forgotten) return;
  machine.record(Forgotten{id});
  if (!object.was_mapped && !machine.trace.objects[id].privatized_by) return;
  machine.edit(id).is_forgotten = true;
  machine.edit(id).was_read = true;
}

void note_unchecked_read(Machine& machine, ObjectId id, const Loss& loss) {
  const ObjectState& object = machine.look(id);
  if (!object.was_mapped || machine.kernel) return;
  if (llvm::any_of(object.marks, [&](const Mark& mark) {
        return reader_of(mark) == Side::kHost && mark.exceptions.empty() &&
               (!mark.is_spared || loss.kind != LossKind::kLibraryCall);
      }))
    machine.record_gap(machine.keep(loss), true);
  note_vague_use(machine, id);
}

void write_vaguely(Machine& machine, ObjectId id, Side side, const Region& region,
                   const Loss& loss) {
  const PendingWork pending = machine.look(id).pending;
  (side == Side::kDevice ? forget_device_work : forget_values)(machine, id, loss);
  if (machine.kernel && !pending.empty()) machine.edit(id).pending = pending;
  lift_suspicion(machine, id, side);
  const ObjectState& object = machine.look(id);
  const bool has_two_copies =
      !object.mappings.empty() || (side == Side::kDevice && object.may_be_present);
  if (object.is_lost || object.home == Side::kDevice || !has_two_copies) return;
  suspect(machine.edit(id),
          {side == Side::kHost ? Side::kDevice : Side::kHost, region, machine.keep(loss)});
}

void suspect_dropped_marks(Machine& machine, const State& path, const Loss& loss) {
  if (!path.is_live) return;
  path.objects.for_each_difference(State(machine.state).objects, [&](ObjectId id) {
    const ObjectState* object = path.objects.find(id);
    if (!object || machine.look(id).is_lost) return;
    for (const Mark& mark : object->marks) {
      const std::optional<Side> reader = reader_of(mark);
      const bool remains = llvm::any_of(machine.look(id).marks, [&](const Mark& other) {
        return other.kind == mark.kind && other.is_spared == mark.is_spared;
      });
      if (reader && !remains && mark.exceptions.empty() && !mark.is_probe)
        suspect(machine.edit(id), {*reader, mark.region, machine.keep(loss)});
    }
  });
}

void suspect_host_copy(Machine& machine, ObjectId id, const Loss& loss) {
  const ObjectState& object = machine.look(id);
  const auto is_of_host = [](const Suspicion& old) { return old.reader == Side::kHost; };
  if (object.mappings.empty() || llvm::any_of(object.suspicions, is_of_host)) return;
  suspect(machine.edit(id), {Side::kHost, Region::anywhere(), machine.keep(loss)});
}

void lift_suspicion(Machine& machine, ObjectId id, Side reader, const Region& region) {
  if (machine.look(id).suspicions.empty()) return;
  const Prover prover = machine.prover();
  std::erase_if(machine.edit(id).suspicions, [&](const Suspicion& suspicion) {
    return suspicion.reader == reader && !are_disjoint(suspicion.region, region, prover);
  });
}

}  // namespace ferry::analysis
