// Which accesses were really judged. A kernel's is if the analysis knows which block it reaches, and
// what is on the device there. The host's are of interest only where a loss has hidden a likely fault.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/present_table.h"
#include "checker/analysis/memory/losses.h"

namespace ferry::analysis {
namespace {

const Loss* suspicion_of(const Machine& machine, ObjectId id, const Access& access) {
  const std::vector<Suspicion>& suspicions = machine.look(id).suspicions;
  if (suspicions.empty()) return nullptr;
  const Region region =
      access.address.is_address() ? machine.swept(access.once) : Region::anywhere();
  for (const Suspicion& suspicion : suspicions) {
    const bool is_spared = suspicion.spares_one &&
                           (!access.address.is_address() || machine.is_one_of_many(access.address));
    if (suspicion.reader == access.side && !is_spared &&
        !are_disjoint(suspicion.region, region, machine.prover()))
      return suspicion.loss;
  }
  return nullptr;
}

// A read through a pointer to one of several blocks is suspect if it would be so for each. With a
// family among them, the host may well get round to them all, and so one is enough.
const Loss* suspicion_of(Machine& machine, const Access& access) {
  const Value& address = access.address;
  if (access.writes || address.side != access.side) return nullptr;
  if (address.is_address()) return suspicion_of(machine, address.object, access);
  const auto is_out_of_date = [&](ObjectId id) {
    return suspicion_of(machine, id, access) ||
           llvm::any_of(machine.look(id).marks, [&](const Mark& mark) {
             return reader_of(mark) == access.side && mark.exceptions.empty() && !mark.is_spared &&
                    mark.region.repeats.empty();
           });
  };
  const auto is_family = [&](ObjectId id) { return machine.trace.objects[id].is_family; };
  const bool is_one_enough = !machine.kernel && llvm::any_of(address.candidates, is_family);
  if (llvm::none_of(address.candidates, is_out_of_date) ||
      (!is_one_enough && !llvm::all_of(address.candidates, is_out_of_date)))
    return nullptr;
  return machine.keep({LossKind::kOneOfSeveral, access.span});
}

bool is_kernels_own(const Machine& machine, ObjectId id) {
  const ObjectState* object = machine.trace.find(machine.state, id);
  return !object ||
         (object->home == Side::kDevice && machine.trace.objects[id].kind != Object::Kind::kHeap);
}

bool reaches_data(const Machine& machine, const Value& address) {
  if (address.kind == Value::Kind::kUnknown)
    return !address.loss || address.loss->kind != LossKind::kNone;
  if (address.is_address()) return !is_kernels_own(machine, address.object);
  return address.kind == Value::Kind::kAmbiguous &&
         (address.candidates.empty() || !llvm::all_of(address.candidates, [&](ObjectId id) {
            return is_kernels_own(machine, id);
          }));
}

// A write to data that is surely present is right whichever side had the newer values.
const Loss* doubt_for(const ObjectState& object, const Access& access) {
  const bool is_of_values = object.doubt && !object.may_be_present && !object.mappings.empty();
  return is_of_values && access.writes ? nullptr : object.doubt;
}

// An offset in one of several blocks is, after a join, that of either path.
bool may_stray(const Machine& machine, const Region& touched, const Region& mapped) {
  const Prover prover = machine.prover();
  const auto is_outside = [&](const Polynomial& offset) {
    return locate(offset, mapped, prover) == false || offset.any_symbol([&](SymbolId id) {
      const Symbol& joined = machine.symbols[id];
      return joined.kind == Symbol::Kind::kLost && joined.left != joined.right &&
             (locate(offset.substitute(id, joined.left), mapped, prover) == false ||
              locate(offset.substitute(id, joined.right), mapped, prover) == false);
    });
  };
  return touched.has_exact_ends() && (is_outside(touched.start) || is_outside(touched.end() - 1));
}

bool is_within_mapping(const Machine& machine, ObjectId id, const Access& access) {
  const ObjectState& object = machine.look(id);
  return is_wholly_present(machine, id) ||
         (object.mappings.size() == 1 && !object.may_be_present &&
          !may_stray(machine, machine.swept(access.once), object.mappings.front().region));
}

// Whether the access would be right, if it reached this block.
bool is_beyond_doubt(const Machine& machine, ObjectId id, const Access& access) {
  if (is_kernels_own(machine, id)) return true;
  const ObjectState& object = machine.look(id);
  const bool is_current = llvm::none_of(
      object.marks, [](const Mark& mark) { return reader_of(mark) == Side::kDevice; });
  const bool is_ordered = llvm::all_of(object.pending, [&](const Pending& work) {
    return llvm::any_of(machine.kernel->queues,
                        [&](const Value& queue) { return llvm::is_contained(work.queues, queue); });
  });
  return is_within_mapping(machine, id, access) && !doubt_for(object, access) && is_ordered &&
         (is_current || access.writes);
}

// Of data that comes from an unknown caller, any other doubt is beside the point.
const Loss* approximation(Machine& machine, const Value& address, const Loss& loss) {
  for (const ObjectId id : address.targets()) {
    const ObjectState* initial = machine.trace.objects[id].initial.get();
    if (initial && initial->doubt && initial->doubt->kind == LossKind::kUnknownCaller)
      return initial->doubt;
  }
  return machine.keep(loss);
}

const Loss* doubt_about(Machine& machine, const Access& access) {
  const Value& address = access.address;
  if (address.loss) return address.loss;
  if (!address.points_somewhere()) return machine.keep({LossKind::kUnknownPointer, access.span});
  if (!address.is_address()) {
    const auto is_fine = [&](ObjectId id) { return is_beyond_doubt(machine, id, access); };
    if (llvm::all_of(address.candidates, is_fine)) return nullptr;
    return approximation(machine, address, {LossKind::kOneOfSeveral, access.span});
  }
  const ObjectState& object = machine.look(address.object);
  if (object.doubt || !object.may_be_present) {
    const Loss* doubt = doubt_for(object, access);
    const bool is_approximate = doubt && doubt->kind != LossKind::kNone && !is_gap(doubt->kind);
    return is_approximate ? approximation(machine, address, *doubt) : doubt;
  }
  const bool is_mapped = llvm::any_of(object.mappings, [](const Mapping& mapping) {
    return !mapping.created_by || !mapping.created_by.item->must_be_present;
  });
  return is_mapped
             ? nullptr
             : approximation(machine, address, {LossKind::kSomePaths, machine.kernel->site.span});
}

}  // namespace

void account_for(Machine& machine, const Access& access) {
  if (!access.span || machine.trace.program.shares_memory()) return;
  if (machine.kernel && !reaches_data(machine, access.address)) return;
  if (machine.kernel) machine.trace.accesses.insert(access.span);
  const std::vector<ObjectId> targets =
      machine.trace.program.shares_heap() ? access.address.targets() : std::vector<ObjectId>();
  if (!targets.empty() && llvm::all_of(targets, [&](ObjectId id) { return machine.is_shared(id); }))
    return;
  if (const Loss* loss = suspicion_of(machine, access)) {
    machine.record(Unjudged{loss, machine.site(access.span), machine.side(), true});
  } else if (loss = machine.kernel ? doubt_about(machine, access) : nullptr;
             loss && loss->kind != LossKind::kNone) {
    machine.record(Unjudged{loss, machine.site(access.span)});
  }
}

}  // namespace ferry::analysis
