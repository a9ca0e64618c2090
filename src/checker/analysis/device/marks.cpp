#include "checker/analysis/device/marks.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/device/queues.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/losses.h"

namespace ferry::analysis {
namespace {

using Kind = Mark::Kind;

bool covers_in(const ObjectState& object, const Region& outer, const Region& inner,
               const Prover& prover) {
  return covers(outer, inner, prover) || (object.size && covers(outer, {0, *object.size}, prover));
}

// Whether the region is all of what the device has, so that any valid subscript falls in it.
bool is_everything(const ObjectState& object, const Region& region, const Prover& prover) {
  if (!region.is_exact()) return false;
  return (object.size && covers(region, {0, *object.size}, prover)) ||
         (object.mappings.size() == 1 && covers(region, object.mappings.front().region, prover));
}

// Code that has just asked whether memory is shared lets the two copies differ on purpose.
bool knows_memory_is_separate(const Machine& machine) {
  return llvm::any_of(machine.state.facts, [&](const Fact& fact) {
    return fact.subject.any_symbol([&](SymbolId id) { return machine.symbols[id].is_probe; });
  });
}

// A loop is taken to run. But on a path where it does not, the mark that it made has no bytes.
std::vector<Fact> conditions_for_bytes(const Region& region, const Symbols& symbols) {
  std::vector<Fact> conditions;
  const auto require_some = [&](const Polynomial& count) {
    if (!symbols.value_of(count) && is_testable(count, symbols))
      conditions.push_back({symbols.fold(count - 1), Fact::Relation::kNatural});
  };
  require_some(region.size);
  for (const Region::Repeat& repeat : region.repeats) require_some(repeat.count);
  return conditions;
}

bool is_credible(const Machine& machine, const Mark& mark) {
  if (mark.kind != Kind::kUnset && !mark.is_probe && knows_memory_is_separate(machine))
    return false;
  if (mark.has_peer && is_of_some_ranks(machine, mark)) return false;
  const Prover prover = machine.prover();
  std::vector<Fact> wanted = conditions_for_bytes(mark.region, machine.symbols);
  if (llvm::any_of(wanted, [&](const Fact& fact) { return prover.decide(fact) == false; }))
    return false;
  llvm::append_range(wanted, mark.guards);
  bool is_implied = true;
  for (const Fact& guard : mark.guards) {
    const std::optional<bool> holds = prover.decide(guard);
    if (holds == false) return false;
    is_implied &= holds.has_value();
  }
  if (is_implied) return true;
  if (mark.is_spared) return machine.is_feasible(wanted);
  // One open choice makes a real path. Two may exclude each other, unless there is a witness.
  const auto is_guard = [&](const Fact& choice) { return llvm::is_contained(mark.guards, choice); };
  return (!machine.is_scenario() && llvm::all_of(machine.choices(), is_guard)) ||
         machine.is_feasible(wanted);
}

// Adds a mark of another kind for the part of each `from` mark that lies in `region`.
void convert(Machine& machine, ObjectId id, Kind from, Kind to, const Region& region,
             const Clause& missed) {
  const Prover prover = machine.prover();
  const ObjectState& object = machine.look(id);
  std::vector<Mark> converted;
  for (Mark mark : object.marks) {
    if (mark.kind != from) continue;
    if (!covers_in(object, region, mark.region, prover) && !is_everything(object, region, prover)) {
      if (!mark.region.is_exact() || !covers(mark.region, region, prover)) continue;
      mark.region = region;
    }
    mark.kind = to;
    if (!mark.missed || !missed.item->implicit) mark.missed = missed;
    converted.push_back(std::move(mark));
  }
  clear_marks(machine, id, {from}, region);
  llvm::append_range(machine.edit(id).marks, converted);
}

// A plain copy knows nothing of attachment, and so carries one side's pointers to the other.
void overwrite_pointers(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
                        Side destination) {
  if (clause.item->keeps_attached) return;
  const Prover prover = machine.prover();
  std::vector<Region> spoiled;
  for (Attachment& attachment : machine.edit(id).attachments) {
    if (!attachment.is_sure || attachment.value || attachment.overwritten_by) continue;
    if (!share_a_byte(attachment.slots, region, {}, prover)) continue;
    const Region slots = covers(region, attachment.slots, prover) ? attachment.slots : region;
    if (destination == Side::kHost) {
      spoiled.push_back(slots);
    } else if (slots == attachment.slots) {
      attachment.overwritten_by = clause;
    }
  }
  for (const Region& slots : spoiled) {
    add_mark(machine, id,
             {.kind = Kind::kDeviceAddress,
              .region = slots,
              .site = machine.site(clause.item->span),
              .cause = clause});
  }
}

// Whether a copy of what the device has changed surely overwrites the host's write.
bool overwrites(const Machine& machine, const ObjectState& object, const Mark& change,
                const Mark& write) {
  const Prover prover = machine.prover();
  const auto follows_from = [&](const Mark& mark, const Mark& other) {
    return llvm::all_of(mark.guards, [&](const Fact& guard) {
      return llvm::is_contained(other.guards, guard) || prover.decide(guard) == true;
    });
  };
  if (!is_credible(machine, change) || !is_credible(machine, write) ||
      (!follows_from(change, write) && !follows_from(write, change)))
    return false;
  std::vector<Region> exceptions = write.exceptions;
  llvm::append_range(exceptions, change.exceptions);
  // A kernel that picks some structs of an array may well pass over the host's.
  const bool picks = change.region.is_bounded() && !change.region.is_exact();
  if (picks && !(write.region.is_exact() && covers(write.region, change.region, prover)))
    return share_a_byte(write.region, change.region, exceptions, prover);
  return surely_meet(machine, object, write.region, change.region, exceptions);
}

bool copies_only_changes(const Clause& clause) {
  return clause.item->shape == ir::Shape::kGraph && clause.item->members.empty();
}

std::optional<WriteOverwritten> find_lost_write(const Machine& machine, const Clause& clause,
                                                ObjectId id, const Region& region) {
  const ObjectState& object = machine.look(id);
  // Without a mapping in sight, the write may have come before the copy to the device.
  if (object.mappings.empty()) return std::nullopt;
  for (const Mark& write : object.marks) {
    if (write.kind != Kind::kHostNewer || !affects(machine, object, write, region)) continue;
    if (!copies_only_changes(clause))
      return WriteOverwritten{clause, id, write, machine.state, machine.now()};
    for (const Mark& change : object.marks) {
      if (change.kind == Kind::kChanged && overwrites(machine, object, change, write))
        return WriteOverwritten{clause, id, write, machine.state, machine.now(), change};
    }
  }
  return std::nullopt;
}

void transfer_to_host(Machine& machine, const Clause& clause, ObjectId id, const Region& region) {
  if (std::optional<WriteOverwritten> lost = find_lost_write(machine, clause, id, region)) {
    machine.report(std::move(*lost));
    clear_marks(machine, id, {Kind::kUnset, Kind::kHostNewer}, region);
  }
  // A write that libferry leaves alone has still not reached the device.
  if (!copies_only_changes(clause)) clear_marks(machine, id, {Kind::kHostNewer}, region);
  clear_marks(machine, id, {Kind::kDeviceNewer}, region);
  convert(machine, id, Kind::kUnset, Kind::kGarbage, region, clause);
}

// After a copy of all that is mapped, the two sides agree again, whatever came before.
void settle_doubts(Machine& machine, ObjectId id, const Region& region, Side destination) {
  lift_suspicion(machine, id, destination, region);
  const Prover prover = machine.prover();
  ObjectState& object = machine.edit(id);
  object.is_forgotten = false;
  if (object.doubt && !object.has_lost_mapping &&
      (object.mappings.empty() || is_everything(object, region, prover)))
    object.doubt = nullptr;
}

const Step* repeating_loop(const Machine& machine) {
  for (const ActiveLoop& loop : llvm::reverse(machine.loops)) {
    if (!loop.sweeps) return loop.step;
  }
  return nullptr;
}

}  // namespace

bool is_of_some_ranks(const Machine& machine, const Mark& mark) {
  const auto is_of_rank = [&](const Fact& fact) {
    return mentions_option(fact.subject, ir::kRank, machine.symbols);
  };
  if (mark.is_spared && llvm::any_of(mark.guards, is_of_rank)) return true;
  return machine.premise &&
         (is_of_rank(*machine.premise) || !is_testable(machine.premise->subject, machine.symbols));
}

void add_mark(Machine& machine, ObjectId id, Mark mark) {
  const Prover prover = machine.prover();
  mark.guards = machine.choices();
  mark.renewed = mark.site.time;
  std::vector<Mark>& marks = machine.edit(id).marks;
  std::erase_if(marks, [&](const Mark& old) {
    if (old.kind != mark.kind || old.guards.size() < mark.guards.size()) return false;
    return old.region == mark.region ||
           (mark.region.is_exact() && covers(mark.region, old.region, prover));
  });
  for (Mark& old : marks) {
    if (old.kind == mark.kind) old.renewed = mark.renewed;
  }
  // Changes have room of their own, or a struct with many members would lose its other marks.
  const auto is_rival = [&](const Mark& old) {
    return (old.kind == Kind::kChanged) == (mark.kind == Kind::kChanged);
  };
  if (std::cmp_greater_equal(llvm::count_if(marks, is_rival), limits::kMostMarks))
    marks.erase(llvm::find_if(marks, is_rival));
  marks.push_back(std::move(mark));
}

void clear_marks(Machine& machine, ObjectId id, MarkKinds kinds, const Region& region) {
  const Prover prover = machine.prover();
  ObjectState& object = machine.edit(id);
  for (const Kind kind : kinds)
    object.marks.last_cleared[static_cast<std::size_t>(kind)] = machine.now();
  std::erase_if(object.marks, [&](Mark& mark) {
    if (!llvm::is_contained(kinds, mark.kind)) return false;
    if (covers_in(object, region, mark.region, prover)) return true;
    if (!are_disjoint(region, mark.region, prover) &&
        !llvm::is_contained(mark.exceptions, region)) {
      mark.exceptions.push_back(region);
    }
    return mark.exceptions.size() > limits::kMostExceptions;
  });
}

void drop_reported_marks(Machine& machine, ObjectId id, MarkKinds kinds) {
  Marks& marks = machine.edit(id).marks;
  for (const Kind kind : kinds) marks.last_reported[static_cast<std::size_t>(kind)] = machine.now();
  std::erase_if(marks, [&](const Mark& mark) { return llvm::is_contained(kinds, mark.kind); });
}

bool surely_meet(const Machine& machine, const ObjectState& object, const Region& left,
                 const Region& right, const std::vector<Region>& exceptions) {
  const Prover prover = machine.prover();
  if (are_disjoint(left, right, prover)) return false;
  if (share_a_byte(left, right, exceptions, prover)) return true;
  const auto is_clear_of_exceptions = [&](const Region& region) {
    return llvm::all_of(exceptions, [&](const Region& exception) {
      return are_disjoint(exception, region, prover);
    });
  };
  const auto lies_in = [&](const Region& inner, const Region& outer) {
    const bool is_inside =
        is_everything(object, outer, prover) || (outer.is_exact() && covers(outer, inner, prover));
    return is_inside && is_clear_of_exceptions(inner);
  };
  if (lies_in(left, right) || lies_in(right, left)) return true;
  // Scattered writes and reads of one array, with no transfer at all between them, will meet.
  const auto scatters_over = [&](const Region& scattered, const Region& other) {
    if (scattered.is_exact()) return false;
    return !scattered.is_bounded() || locate(other.start, scattered, prover) == true;
  };
  return exceptions.empty() && (scatters_over(left, right) || scatters_over(right, left));
}

bool affects(const Machine& machine, const ObjectState& object, const Mark& mark,
             const Region& region) {
  return surely_meet(machine, object, mark.region, region, mark.exceptions) &&
         is_credible(machine, mark);
}

void transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
              Side destination) {
  machine.record(Transferred{clause, id, region, destination, repeating_loop(machine)});
  queue_transfer(machine, clause, id, region, destination);
  settle_doubts(machine, id, region, destination);
  if (destination == Side::kHost) {
    transfer_to_host(machine, clause, id, region);
  } else {
    clear_marks(machine, id, {Kind::kUnset, Kind::kHostNewer, Kind::kChanged}, region);
    convert(machine, id, Kind::kDeviceNewer, Kind::kDiscarded, region, clause);
  }
  overwrite_pointers(machine, clause, id, region, destination);
}

void note_missed_transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
                          Side destination) {
  if (clause.item->implicit) return;
  const Prover prover = machine.prover();
  for (Mark& mark : machine.edit(id).marks) {
    const bool is_needed = destination == Side::kHost
                               ? mark.kind == Kind::kDeviceNewer
                               : mark.kind == Kind::kHostNewer || mark.kind == Kind::kUnset;
    if (is_needed && !are_disjoint(mark.region, region, prover)) mark.missed = clause;
  }
}

void discard_device_copy(Machine& machine, const Clause& clause, ObjectId id,
                         const Region& region) {
  convert(machine, id, Kind::kDeviceNewer, Kind::kDiscarded, region, clause);
  clear_marks(machine, id, {Kind::kUnset, Kind::kHostNewer, Kind::kChanged}, region);
}

}  // namespace ferry::analysis
