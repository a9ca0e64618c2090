// What a pointer is worth on the side that reads it: attached, looked up, or the other side's.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

constexpr std::int64_t kPointerSize = 8;

Value as_seen_on_host(Machine& machine, const Value& address, Value value, const ir::Span& span) {
  const ObjectState& holder = machine.look(address.object);
  for (const Mark& mark : holder.marks) {
    if (mark.kind != Mark::Kind::kDeviceAddress) continue;
    if (!affects(machine, holder, mark, machine.swept({address.number, kPointerSize}))) continue;
    value.side = Side::kDevice;
    value.origin = machine.remember({Origin::Kind::kOverwritten, machine.site(span), mark.cause,
                                     value.object, value.number, address.object, mark.region});
  }
  return value;
}

bool is_single_block(const Machine& machine, ObjectId id) {
  const Object& object = machine.trace.objects[id];
  return !object.is_family && object.kind != Object::Kind::kForeign &&
         machine.look(id).home == Side::kHost;
}

bool surely_differ(const Machine& machine, const Value& left, const Value& right) {
  if (!left.is_address() || !right.is_address() || !is_single_block(machine, left.object) ||
      !is_single_block(machine, right.object))
    return false;
  const Prover prover = machine.prover();
  return left.object != right.object || prover.less(left.number, right.number) ||
         prover.less(right.number, left.number);
}

// A change to the host's pointer that was never sent is a stale read, and is reported as one.
bool is_unsent(const Machine& machine, const ObjectState& holder, const Region& slot) {
  return llvm::any_of(holder.marks, [&](const Mark& mark) {
    return mark.kind == Mark::Kind::kHostNewer &&
           !are_disjoint(mark.region, slot, machine.prover());
  });
}

// Returns whether the attachment leads to other data than the host's pointer, whose own is present.
bool check_target(Machine& machine, const Attachment& attachment, const Value& on_host,
                  const ir::Span& span) {
  if (!on_host.is_address() || machine.look(on_host.object).mappings.empty()) return false;
  const Value on_device =
      attachment.value.value_or(Value::address(attachment.target).plus(on_host.number));
  if (!surely_differ(machine, on_device, on_host)) return false;
  machine.report(
      WrongAttachment{machine.site(span), attachment, on_device, on_host, machine.state});
  forget_values(machine, on_device.object, {});
  forget_values(machine, on_host.object, {});
  return true;
}

// The pointer that the program has itself put into the device's copy of the slot.
Value set_by_hand(Machine& machine, const Attachment& attachment, const Origin& read,
                  const Value& on_host) {
  clear_marks(machine, read.holder, {Mark::Kind::kHostNewer}, read.slot);
  const bool is_whole = covers(attachment.slots, read.slot, machine.prover());
  if (!is_whole || !attachment.value->is_address())
    return Value::unknown(machine.keep({LossKind::kDevicePointer, attachment.made_at.span}));
  if (!check_target(machine, attachment, on_host, read.site.span)) return *attachment.value;
  return Value::unknown(machine.keep({}));
}

Value follow_attachment(Machine& machine, const Attachment& attachment, Origin read, Value value) {
  value.side = Side::kDevice;
  value.origin = nullptr;
  if (!attachment.is_sure || !value.is_address() || attachment.target == kNoObject) return value;
  if (attachment.target != value.object) {
    if (!is_unsent(machine, machine.look(read.holder), read.slot))
      check_target(machine, attachment, value, read.site.span);
  } else if (machine.look(value.object).mappings.empty()) {
    read.kind = Origin::Kind::kAttached;
    read.site = attachment.made_at;
    value.origin = machine.remember(std::move(read));
  }
  return value;
}

Value as_seen_on_device(Machine& machine, const Value& address, Value value, const ir::Span& span) {
  const ObjectState& holder = machine.look(address.object);
  const Prover prover = machine.prover();
  const Region slot = machine.swept({address.number, kPointerSize});
  Origin origin{Origin::Kind::kUnattached,
                machine.site(span),
                {},
                value.object,
                value.number,
                address.object,
                slot};
  std::vector<Region> attached;
  for (const Attachment& attachment : llvm::reverse(holder.attachments)) {
    if (are_disjoint(attachment.slots, slot, prover)) continue;
    if (attachment.value) return set_by_hand(machine, Attachment(attachment), origin, value);
    if (attachment.slots == slot && attachment.target != kNoObject && !attachment.overwritten_by &&
        attached.empty() && value.is_address())
      return follow_attachment(machine, Attachment(attachment), std::move(origin),
                               std::move(value));
    if (attachment.overwritten_by) {
      origin.kind = Origin::Kind::kOverwritten;
      origin.clause = attachment.overwritten_by;
      if (covers(attachment.slots, slot, prover)) break;
    } else {
      attached.push_back(attachment.slots);
    }
  }
  if (!value.points_somewhere() || value.side == Side::kDevice) return value;
  const bool needs_attaching =
      llvm::none_of(value.targets(), [&](ObjectId id) { return machine.is_managed(id); });
  const Mapping* mapping =
      holder.mappings.empty() || !needs_attaching ? nullptr : &holder.mappings.front();
  // A clause that copies the holder is taken at its word, even if the caller is not known.
  const bool is_copied_here = mapping && mapping->created_by &&
                              mapping->created_by.item->to_device &&
                              !mapping->created_by.item->implicit;
  // A directive that could not be told to mean this block may have attached it.
  const bool was_named_vaguely =
      llvm::any_of(value.targets(), [&](ObjectId id) { return machine.look(id).has_lost_mapping; });
  if (was_named_vaguely) clear_marks(machine, address.object, {Mark::Kind::kHostNewer}, slot);
  const bool is_unattached = mapping && !was_named_vaguely &&
                             (!holder.may_be_present || is_copied_here || origin.clause) &&
                             (attached.empty() || share_a_byte(slot, slot, attached, prover));
  if (!is_unattached) {
    value.side = Side::kDevice;
    value.origin = nullptr;
    return value;
  }
  if (!value.is_address()) {
    if (value.candidates.empty()) return value;
    value = Value::address(value.candidates.front());
    origin.target = value.object;
  }
  if (!origin.clause) origin.clause = mapping->created_by;
  value.origin = machine.remember(std::move(origin));
  return value;
}

// The pointer is worth something on the device only if it is so in each of the possible holders.
Value as_seen_in_each(Machine& machine, const Value& address, Value value, const ir::Node& node) {
  if (!machine.kernel || !value.points_somewhere()) return value;
  value.side = Side::kDevice;
  value.origin = nullptr;
  for (const ObjectId id : address.candidates) {
    const Value slot = as_candidate(machine, address, id, node.span);
    const Value own = load(machine, slot, kPointerSize, ir::Scalar::kAddress);
    const Value seen = as_seen_here(machine, slot, own, node);
    if (seen.targets() != own.targets() || (seen.is_address() && seen.side != Side::kDevice))
      return either(value, anywhere_else(), 0, machine.symbols);
  }
  return value;
}

}  // namespace

Value as_candidate(Machine& machine, const Value& address, ObjectId id, const ir::Span& span) {
  Value single = address_in(address, id);
  if (!machine.kernel) return single;
  single.side = machine.look(id).home;
  return look_up(machine, std::move(single), {}, span);
}

Value as_seen_here(Machine& machine, const Value& address, Value value, const ir::Node& load) {
  if (!address.candidates.empty() && !address.loss)
    return as_seen_in_each(machine, address, std::move(value), load);
  if (!address.is_address()) return value.is_address() ? Value::unknown(address.loss) : value;
  if (address.side != machine.side() && !machine.is_managed(address.object)) {
    value.side = address.side;
    value.origin = address.origin;  // one cause: the pointer that led here
    return value;
  }
  if (!machine.kernel) {
    return value.is_address() ? as_seen_on_host(machine, address, value, load.span) : value;
  }
  if (load.has(ir::kLookedUp)) {
    value = look_up(machine, value, {}, load.span);
    if (value.side == Side::kHost && load.has(ir::kPerhaps))
      lose(machine, std::exchange(value, {}), {LossKind::kUnknownPointer, load.span});
    return value;
  }
  if (machine.look(address.object).home == Side::kDevice) {
    const Clause& privatizer = machine.trace.objects[address.object].privatized_by;
    if (privatizer && value.is_address() && value.side == Side::kHost && !value.origin) {
      if (machine.trace.objects[value.object].kind == Object::Kind::kForeign) return {};
      value.origin = machine.remember({Origin::Kind::kUnattached, machine.site(load.span),
                                       privatizer, value.object, value.number, address.object});
    }
    return value;
  }
  return as_seen_on_device(machine, address, std::move(value), load.span);
}

void set_device_pointer(Machine& machine, const Value& slot, Value pointer, const ir::Span& span) {
  const Region once{slot.number, kPointerSize};
  const Value on_host = load(machine, slot, kPointerSize, ir::Scalar::kAddress);
  Attachment attachment{
      .slots = machine.swept(once), .is_sure = false, .made_at = machine.site(span)};
  // Each side has its own addresses, so the host's pointer is still the right one for the host.
  clear_marks(machine, slot.object,
              {Mark::Kind::kUnset, Mark::Kind::kHostNewer, Mark::Kind::kDeviceNewer},
              attachment.slots);
  const bool is_device_address = pointer.is_address() && pointer.side == Side::kDevice;
  const bool is_one_slot =
      attachment.slots == once && !machine.trace.objects[slot.object].is_family;
  const bool is_same_block =
      is_device_address && on_host.is_address() && on_host.object == pointer.object;
  if (is_same_block && machine.prover().equal(on_host.number, pointer.number)) {
    attachment.is_sure = !machine.is_one_of_many(slot);
    if (is_one_slot) attachment.target = pointer.object;
  } else if (is_device_address && is_one_slot && !machine.kernel) {
    attachment.value = std::move(pointer);
  } else if (is_same_block && !machine.kernel) {
    machine.trace.would_gain_by_unrolling = true;
  } else {
    attachment.value = Value{};
    lose(machine, pointer, {LossKind::kDevicePointer, span});
    lose(machine, on_host, {LossKind::kDevicePointer, span});
  }
  if (machine.look(slot.object).is_lost) return;
  std::vector<Attachment>& attachments = machine.edit(slot.object).attachments;
  std::erase_if(attachments, [&](const Attachment& old) { return old.slots == attachment.slots; });
  attachments.push_back(std::move(attachment));
}

Value look_up(Machine& machine, Value address, const Clause& clause, const ir::Span& span) {
  if (!address.points_somewhere() || address.loss || address.side == Side::kDevice) return address;
  const auto is_present = [&](ObjectId id) {
    const ObjectState& object = machine.look(id);
    return !object.mappings.empty() || machine.is_managed(id) ||
           (object.may_be_present && !object.named_without_range);
  };
  if (llvm::all_of(address.targets(), is_present)) address.side = Side::kDevice;
  if (!address.is_address()) return address;
  address.origin = machine.remember(
      {Origin::Kind::kLookUp, machine.site(span), clause, address.object, address.number});
  return address;
}

}  // namespace ferry::analysis
