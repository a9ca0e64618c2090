#include "checker/analysis/device/access.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/changes.h"
#include "checker/analysis/device/first_reads.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/device/present_table.h"
#include "checker/analysis/device/queues.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using Kind = Mark::Kind;

Use describe(Machine& machine, const Access& access) {
  Use use{.object = access.address.object,
          .side = access.side,
          .writes = access.writes,
          .region = machine.swept(access.once),
          .once = access.once,
          .site = machine.site(access.span),
          .kernel = machine.kernel};
  for (const Fact& fact : machine.state.facts) {
    if (fact.is_choice && machine.varies(fact.subject)) use.condition = fact;
    if (machine.kernel && is_blind_choice(machine, fact)) use.blind_choice = fact;
  }
  return use;
}

bool may_stop_short(Machine& machine, const Region& once) {
  return once.any_symbol([&](SymbolId id) {
    const ActiveLoop* loop = machine.find_loop(machine.symbols[id].loop);
    return loop && loop->leaves_early;
  });
}

bool is_in_first_pass(const Machine& machine, const Use& use, const Mark& mark) {
  if (use.condition) return false;
  // Iterations that run at the same time have no order.
  const auto has_order = [](const ActiveLoop& loop) { return loop.sweeps && !loop.parallel; };
  if (llvm::none_of(machine.loops, has_order)) return true;
  Region first = use.once;
  for (const SymbolId id : use.once.start.symbols()) {
    if (!machine.varies(id)) continue;
    if (machine.symbols[id].kind != Symbol::Kind::kCounter) return false;
    first.start = first.start.substitute(id, 0);
  }
  Region marked = mark.region;
  if (marked.is_bounded() && mark.exceptions.empty()) marked.precision = Region::Precision::kExact;
  return share_a_byte(first, marked, mark.exceptions, machine.prover());
}

// Data sent again by the clause that dropped it, or by an update, is being reset on purpose.
bool is_deliberate_reset(const Use& use, const Mark& mark) {
  if (mark.kind != Kind::kDiscarded || !use.kernel) return false;
  if (mark.kernel && mark.kernel->directive == use.kernel->directive) return true;
  const ir::Item* dropper = mark.missed.item;
  return dropper && (dropper == use.mapped_by.item || dropper->action == ir::Action::kUpdate);
}

// Structs are often copied with a member that nothing sets or uses.
bool copies_partly_set(const Machine& machine, const Access& access, const Use& use,
                       const Mark& mark) {
  return access.is_copy && mark.kind == Kind::kUnset &&
         llvm::any_of(mark.exceptions, [&](const Region& set) {
           return !are_disjoint(set, use.region, machine.prover());
         });
}

void check_read(Machine& machine, const Access& access, const Use& use, MarkKinds kinds,
                const Mapping* mapping) {
  const ObjectState& object = machine.look(use.object);
  const Mark* found = nullptr;
  for (const Mark& mark : object.marks) {
    if (!llvm::is_contained(kinds, mark.kind) || is_deliberate_reset(use, mark)) continue;
    if (copies_partly_set(machine, access, use, mark)) continue;
    if (access.has_peer && is_of_some_ranks(machine, mark)) continue;
    if ((!found || mark.kind <= found->kind) && affects(machine, object, mark, use.region))
      found = &mark;
  }
  if (!found) return;
  if (found->is_probe) {
    const Value flag =
        load(machine, access.address, use.once.size.constant_term(), ir::Scalar::kInteger);
    if (const auto id = flag.number.as_symbol()) machine.symbols[*id].is_probe = true;
    return;
  }

  machine.report(OutdatedRead{use, *found, mapping ? std::optional(*mapping) : std::nullopt,
                              machine.state, is_in_first_pass(machine, use, *found)});
  drop_reported_marks(machine, use.object, kinds);
}

// Iterations that run together may not each write the same bytes and then read them back.
void check_sharing(Machine& machine, const Use& use) {
  const Clause& privatizer =
      use.mapped_by ? use.mapped_by : machine.trace.objects[use.object].privatized_by;
  if (machine.is_exclusive || (privatizer && privatizer.item->private_to_iteration)) return;
  const ObjectState& object = machine.look(use.object);
  if (machine.trace.objects[use.object].is_family) return;
  for (ActiveLoop& loop : machine.loops) {
    if (!loop.parallel || (object.home == Side::kDevice && object.born > loop.shared_before))
      continue;
    const auto tells_iterations_apart = [&](SymbolId id) {
      const Symbol& symbol = machine.symbols[id];
      const bool counts_inner_loop = symbol.kind == Symbol::Kind::kCounter &&
                                     symbol.loop > loop.id &&
                                     machine.find_loop(symbol.loop)->parallel != loop.parallel &&
                                     machine.symbols.loop_of(symbol.highest.value_or(0)) < loop.id;
      return symbol.kind != Symbol::Kind::kNamed && !counts_inner_loop &&
             (symbol.loop >= loop.id || !symbol.is_free);
    };
    const auto is_active = [&](SymbolId id) {
      return machine.symbols[id].kind != Symbol::Kind::kCounter || machine.varies(id);
    };
    if (!llvm::all_of(use.once.start.symbols(), is_active)) continue;
    if (use.once.start.any_symbol(tells_iterations_apart)) continue;
    const auto earlier = llvm::find_if(loop.shared_uses, [&](const Use& other) {
      return other.object == use.object &&
             share_a_byte(other.region, use.region, {}, machine.prover());
    });
    if (earlier == loop.shared_uses.end()) {
      loop.shared_uses.push_back(use);
    } else if (earlier->writes && !use.writes &&
               (!earlier->condition || earlier->condition == use.condition)) {
      machine.report(SharedScratch{*earlier, use, loop.parallel});
      earlier->writes = false;
    }
  }
}

// The mapping through which the device reaches the object with this address.
const Mapping* mapping_for(const ObjectState& object, const Value& address, const Use& use,
                           const Prover& prover) {
  const auto holding = [&](const Polynomial& offset) -> const Mapping* {
    for (const Mapping& mapping : object.mappings) {
      if (locate(offset, mapping.region, prover) == true) return &mapping;
    }
    return nullptr;
  };
  if (object.mappings.size() == 1) return &object.mappings.front();
  if (const Mapping* mapping = holding(use.region.start)) return mapping;
  return address.origin ? holding(address.origin->offset) : nullptr;
}

// Whether a clause of the running kernel names a part of the mapping, and so selects it.
bool is_selected_by_kernel(const Machine& machine, ObjectId id, const Mapping& mapping) {
  for (const std::unique_ptr<Event>& event : llvm::reverse(machine.trace.events)) {
    const auto* named = std::get_if<Named>(event.get());
    if (!named) continue;
    if (named->clause.execution != machine.kernel) break;
    const bool is_written = !named->clause.item->implicit;
    if (is_written && named->object == id &&
        !are_disjoint(named->region, mapping.region, machine.prover()))
      return true;
  }
  return false;
}

// One name gives a kernel one device address. This finds another mapping that it could be of.
const Mapping* rival_mapping(const Machine& machine, const Value& address, const Mapping& own) {
  const ObjectState& object = machine.look(address.object);
  if (object.mappings.size() < 2 || !own.created_by ||
      is_selected_by_kernel(machine, address.object, own))
    return nullptr;
  for (const Mapping& other : object.mappings) {
    if (&other == &own || !other.has_known_extent || !other.created_by) continue;
    if (other.holds_only_pointer || own.holds_only_pointer) continue;
    // Members of one struct keep their places on the device, whatever lies between them.
    const bool are_elements =
        own.created_by.item->shape == ir::Shape::kSection && own.created_by.item->array_size == 0;
    const bool holds_base = are_elements && address.origin &&
                            locate(address.origin->offset, other.region, machine.prover()) == true;
    const bool is_namesake = other.created_by.item->name == own.created_by.item->name &&
                             other.structured > 0 && own.structured > 0;
    if (holds_base || is_namesake) return &other;
  }
  return nullptr;
}

// A mapping that stays the same from pass to pass has to hold what all the passes touch.
Region over_all_passes(Machine& machine, const Use& use, const Mapping& mapping) {
  const auto changes = [&](SymbolId id) {
    return machine.find_loop(machine.symbols[id].loop) != nullptr;
  };
  if (mapping.region.any_symbol(changes) || may_stop_short(machine, use.once)) return use.region;
  const Region all = sweep(use.once, changes, machine.state.facts, machine.symbols);
  return all.has_exact_ends() ? all : use.region;
}

bool holds_whole_array(const ObjectState& object, const Mapping& mapping, const Prover& prover) {
  const ir::Item* item = mapping.created_by.item;
  return (object.size && covers(mapping.region, {0, *object.size}, prover)) ||
         (item && item->shape == ir::Shape::kWhole &&
          (item->descriptor_size > 0 || !item->axes.empty()));
}

// The extents of a Fortran array come from many counts, and any of them may be 1.
bool runs_off_array(const Machine& machine, const Polynomial& end, const Mapping& mapping) {
  const Prover prover = machine.prover();
  if (!surely_exceeds(end, mapping.region.end(), prover)) return false;
  const ir::Item* item = mapping.created_by.item;
  if (!item || machine.trace.program.reader_of(item->span.file).language == ir::Language::kC)
    return true;
  Polynomial excess = machine.symbols.fold(end - mapping.region.end());
  for (const SymbolId id : excess.symbols()) {
    if (machine.symbols[id].is_size) excess = excess.substitute(id, 1);
  }
  return prover.less(0, excess);
}

bool check_range(Machine& machine, const Access& access, Use use, const Mapping& mapping) {
  if (!mapping.has_known_extent) return true;
  const ObjectState& object = machine.look(use.object);
  const Prover prover = machine.prover();
  if (object.mappings.size() == 1) use.region = over_all_passes(machine, use, mapping);
  const bool has_ended_counter = use.region.any_symbol([&](SymbolId id) {
    const Symbol& symbol = machine.symbols[id];
    return symbol.kind == Symbol::Kind::kCounter && !machine.find_loop(symbol.loop);
  });
  if (use.region.has_exact_ends() && !has_ended_counter) {
    const Polynomial last =
        may_stop_short(machine, use.once) ? use.region.start : use.region.end() - 1;
    for (const Polynomial& offset : {use.region.start, last}) {
      if (locate(offset, mapping.region, prover) != false) continue;
      const bool is_above = prover.at_most(mapping.region.end(), offset);
      if (is_above && holds_whole_array(object, mapping, prover) &&
          !runs_off_array(machine, offset + 1, mapping))
        continue;
      const auto other = llvm::find_if(object.mappings, [&](const Mapping& candidate) {
        return locate(offset, candidate.region, prover) != false;
      });
      const bool spans_two = other != object.mappings.end();
      machine.report(
          OutsideMapping{use, mapping, spans_two ? std::optional(*other) : std::nullopt});
      return false;
    }
  }
  if (const Mapping* first = rival_mapping(machine, access.address, mapping))
    machine.report(OutsideMapping{use, *first, mapping});
  return true;
}

const Execution* unordered_loop(const Machine& machine) {
  const auto loop = llvm::find_if(machine.loops, std::mem_fn(&ActiveLoop::parallel));
  return loop == machine.loops.end() || machine.is_exclusive ? nullptr : loop->parallel;
}

// See is_current_on_device().
void begin_to_fill(Machine& machine, ObjectId id) {
  ObjectState& object = machine.edit(id);
  for (Mark& mark : object.marks) mark.is_scratch |= mark.kind == Kind::kUnset;
  if (std::exchange(object.doubts_only_unset, false) && !object.may_be_present)
    object.doubt = nullptr;
}

void write(Machine& machine, const Access& access, const Use& use) {
  const bool on_host = use.side == Side::kHost;
  if (!on_host) begin_to_fill(machine, use.object);
  if (machine.is_one_of_many(access.address))
    return write_vaguely(machine, use.object, use.side, use.region,
                         {LossKind::kOneOfSeveral, access.span});
  lift_suspicion(machine, use.object, use.side, use.region);
  if (on_host) {
    clear_marks(machine, use.object,
                {Kind::kDeviceNewer, Kind::kDiscarded, Kind::kGarbage, Kind::kDeviceAddress},
                use.region);
  } else {
    clear_marks(machine, use.object,
                {Kind::kUnset, Kind::kHostNewer, Kind::kDiscarded, Kind::kGarbage}, use.region);
  }
  const ObjectState& object = machine.look(use.object);
  const bool has_device_copy = !object.mappings.empty() || (on_host && object.may_be_present);
  const bool is_private_copy =
      object.home == Side::kDevice && machine.trace.objects[use.object].privatized_by;
  if (!has_device_copy && !is_private_copy) return;
  const bool is_partial = may_stop_short(machine, use.once);
  const Region written = is_partial ? use.region.at_best(Region::Precision::kSome) : use.region;
  if (!on_host && object.doubt && !object.may_be_present && !use.condition && written.is_exact() &&
      object.mappings.size() == 1 &&
      covers(written, object.mappings.front().region, machine.prover()))
    machine.edit(use.object).doubt = nullptr;
  if (!on_host && object.mappings.size() == 1 && object.mappings.front().graphs > 0) {
    if (const std::optional<Region> changed = changed_by(machine, object.mappings.front(), written))
      add_mark(machine, use.object, {.kind = Kind::kChanged, .region = *changed, .site = use.site});
  }
  add_mark(machine, use.object,
           {.kind = on_host ? Kind::kHostNewer : Kind::kDeviceNewer,
            .region = written,
            .site = use.site,
            .kernel = use.kernel,
            .parallel_loop = unordered_loop(machine),
            .is_probe = access.is_probe,
            .has_peer = access.has_peer});
}

// See supply_storage().
bool has_supplied_storage(const Machine& machine, ObjectId id) {
  const Mappings& mappings = machine.look(id).mappings;
  return !mappings.empty() && mappings.front().is_permanent &&
         machine.trace.objects[id].kind == Object::Kind::kHeap;
}

void touch_on_host(Machine& machine, const Access& access) {
  std::optional<Time>& first_written = machine.trace.objects[access.address.object].first_written;
  if (access.writes && !first_written) first_written = machine.now();
  const ObjectState& object = machine.look(access.address.object);
  const bool is_of_interest = object.was_mapped || !object.marks.empty() ||
                              !object.suspicions.empty() || !object.pending.empty() ||
                              machine.queued_copy || (access.writes && object.may_be_present);
  if (!is_of_interest) return;
  // The program may move such data through its other address, unseen.
  if (has_supplied_storage(machine, access.address.object))
    return lose(machine, access.address, {LossKind::kConstruct, access.span});
  const Use use = describe(machine, access);
  machine.record(use);
  queue_use(machine, use);
  if (access.writes) {
    write(machine, access, use);
    return;
  }
  const ObjectState& now = machine.look(use.object);
  check_read(machine, access, use, {Kind::kDeviceNewer, Kind::kDiscarded, Kind::kGarbage},
             mapping_for(now, access.address, use, machine.prover()));
}

// Whether the mapping that the device address was in has ended, even if another has begun.
bool is_dangling(const Machine& machine, const Value& address) {
  const ObjectState& object = machine.look(address.object);
  if (!address.origin || address.origin->target != address.object || !object.unmapped_by ||
      object.may_be_present || machine.trace.objects[address.object].is_family)
    return false;
  if (address.origin->kind != Origin::Kind::kRuntime &&
      address.origin->kind != Origin::Kind::kLookUp &&
      address.origin->kind != Origin::Kind::kAttached)
    return false;
  return llvm::all_of(object.mappings, [&](const Mapping& mapping) {
    return mapping.created_by &&
           mapping.created_by.execution->site.time > address.origin->site.time;
  });
}

// Most of a kernel's accesses are to its own variables, whose reads no rule asks about.
bool is_plain_local(const Machine& machine, ObjectId id) {
  const Object& object = machine.trace.objects[id];
  return object.kind == Object::Kind::kLocal && machine.look(id).home == Side::kDevice;
}

// Nothing can be wrong with a variable that one thread has declared for itself.
bool is_threads_own(const Machine& machine, ObjectId id) {
  const ObjectState& object = machine.look(id);
  const auto shares_it = [&](const ActiveLoop& loop) {
    return loop.parallel && object.born <= loop.shared_before;
  };
  return is_plain_local(machine, id) && !machine.trace.objects[id].privatized_by &&
         object.marks.empty() && object.mappings.empty() && llvm::none_of(machine.loops, shares_it);
}

void touch_on_device(Machine& machine, const Access& access) {
  Use use = describe(machine, access);
  if (is_dangling(machine, access.address)) {
    machine.report(DanglingUse{use, access.address.origin, machine.look(use.object).unmapped_by});
    return forget_presence(machine, use.object, {});
  }
  if (!use.writes && machine.trace.objects[use.object].privatized_by &&
      !machine.look(use.object).was_read)
    machine.edit(use.object).was_read = true;
  const ObjectState& object = machine.look(use.object);
  std::optional<Mapping> mapping;
  if (const Mapping* found = mapping_for(object, access.address, use, machine.prover())) {
    use.mapped_by = found->created_by;
    mapping = *found;
    if (!check_range(machine, access, use, *found)) {
      machine.record(use);
      forget_values(machine, use.object, {});
      return;
    }
  }
  // A write to a private copy may serve a read in the next pass, which has been reported already.
  const Clause& privatizer = machine.trace.objects[use.object].privatized_by;
  const bool may_serve = !object.marks.empty() || (privatizer && !privatizer.item->implicit);
  if (!is_plain_local(machine, use.object) || (use.writes && may_serve)) machine.record(use);
  if (use.kernel) check_sharing(machine, use);
  // A kernel's own variables are on no queue.
  const bool outlasts_kernel =
      object.home == Side::kHost || machine.trace.objects[use.object].kind == Object::Kind::kHeap;
  if (outlasts_kernel && (use.kernel || machine.queued_copy)) queue_use(machine, use);
  if (access.writes) {
    write(machine, access, use);
  } else if (mapping || machine.look(use.object).home == Side::kDevice) {
    check_read(machine, access, use,
               {Kind::kUnset, Kind::kHostNewer, Kind::kDiscarded, Kind::kGarbage},
               mapping ? &*mapping : nullptr);
  }
}

// Some compilers copy the data behind a pointer that no clause names, if they can bound the
// subscripts in the kernel's own code.
bool is_mapped_by_compiler(const Machine& machine, const Access& access) {
  const Origin* origin = access.address.origin;
  if (!machine.kernel || !origin || origin->kind != Origin::Kind::kLookUp || !origin->clause)
    return false;
  const ir::Item& item = *origin->clause.item;
  return item.implicit && !item.must_be_present && machine.step == machine.kernel->site.step &&
         machine.infers_mappings(*machine.kernel) &&
         !machine.look(access.address.object).named_without_range &&
         machine.swept(access.once).is_bounded();
}

// A pointer that the analysis cannot place may have been made from an integer.
void allow_for_numbers(Machine& machine, const Access& access) {
  const Value& address = access.address;
  const auto is_foreign = [&](ObjectId id) {
    return machine.trace.objects[id].kind == Object::Kind::kForeign && !machine.look(id).was_mapped;
  };
  const bool is_placed =
      address.loss ? address.loss->kind == LossKind::kNone
                   : address.points_somewhere() && llvm::none_of(address.targets(), is_foreign);
  if (is_placed) return;
  for (const ObjectId id : machine.known_as_numbers)
    lose(machine, Value::address(id), {LossKind::kOverlay, access.span});
}

bool touch_alternatives(Machine& machine, const Access& access) {
  bool reaches_all = true;
  const Loss* loss = act_on_alternatives(machine, access.address.candidates, access.span, [&] {
    for (const ObjectId id : access.address.candidates) {
      const Value address = as_candidate(machine, access.address, id, access.span);
      reaches_all &= touch(machine, {address, access.once, access.span, access.side, access.writes,
                                     access.is_probe, access.is_copy, access.has_peer});
    }
  });
  if (loss) machine.record(Unjudged{loss, machine.site(access.span), machine.side(), true});
  return reaches_all;
}

}  // namespace

bool touch(Machine& machine, const Access& access) {
  const Value& address = access.address;
  if (machine.kernel && address.is_address() && address.side == Side::kDevice &&
      is_threads_own(machine, address.object))
    return true;
  if (has_alternatives(address)) return touch_alternatives(machine, access);
  if (machine.kernel && !machine.known_as_numbers.empty()) allow_for_numbers(machine, access);
  if (machine.kernel && address.is_address()) confirm_absence(machine, address.object);
  account_for(machine, access);
  for (const ObjectId candidate : address.candidates) {
    note_vague_use(machine, candidate);
    if (access.writes)
      write_vaguely(machine, candidate, access.side, Region::anywhere(),
                    {LossKind::kOneOfSeveral, access.span});
  }
  if (!address.is_address()) return true;
  const ObjectState& object = machine.look(address.object);
  if (object.is_lost) return true;
  if (ActiveLoop* loop = machine.find_loop(address.selector);
      loop && machine.trace.objects[address.object].is_family &&
      object.born < (loop->step ? loop->step->began : 0)) {
    loop->walks_family = true;
    loop->walks_data |= machine.kernel != nullptr;
  }
  if (address.side != access.side && !machine.is_shared(address.object)) {
    if (is_mapped_by_compiler(machine, access)) {
      machine.trace.relies_on_compiler = true;
      machine.record(Forgotten{address.object});
    } else if (address.origin) {
      machine.report(WrongSide{describe(machine, access), address.origin,
                               object.named_without_range, object.unmapped_by,
                               !object.mappings.empty(), machine.state});
    }
    if (access.writes) forget_values(machine, address.object, {});
    return false;
  }
  (access.side == Side::kHost ? touch_on_host : touch_on_device)(machine, access);
  return true;
}

void allow_for_earlier_passes(Machine& machine, std::size_t first_event) {
  auto& events = machine.trace.events;
  const auto in_loop = llvm::drop_begin(events, first_event);
  for (std::unique_ptr<Event>& event : in_loop) {
    const auto* read = std::get_if<OutdatedRead>(event.get());
    if (!read || read->in_first_pass) continue;
    const bool may_be_served = llvm::any_of(in_loop, [&](const std::unique_ptr<Event>& other) {
      const Use* write = std::get_if<Use>(other.get());
      if (!write || !write->writes || write->object != read->use.object) return false;
      const bool follows_the_read = write->once == read->use.once &&
                                    write->condition == read->use.condition &&
                                    write->site.time > read->use.site.time;
      return write->side == read->use.side && !follows_the_read &&
             !are_disjoint(write->region, read->use.region, machine.prover());
    });
    if (may_be_served) *event = Forgotten{read->use.object};
  }
}

}  // namespace ferry::analysis
