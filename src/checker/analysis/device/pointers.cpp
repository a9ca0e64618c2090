// What a pointer is worth on the side that reads it: attached, looked up, or the other side's.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/marks.h"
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
    if (attachment.value) return attachment.slots == slot ? *attachment.value : Value{};
    if (attachment.overwritten_by) {
      origin.kind = Origin::Kind::kOverwritten;
      origin.clause = attachment.overwritten_by;
    } else {
      attached.push_back(attachment.slots);
    }
  }
  if (!value.points_somewhere() || value.side == Side::kDevice) return value;
  const Mapping* mapping = holder.mappings.empty() ? nullptr : &holder.mappings.front();
  // A clause that copies the holder is taken at its word, even if the caller is not known.
  const bool is_copied_here = mapping && mapping->created_by &&
                              mapping->created_by.item->to_device &&
                              !mapping->created_by.item->implicit;
  const bool is_unattached = mapping &&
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

}  // namespace

Value as_seen_here(Machine& machine, const Value& address, Value value, const ir::Node& load) {
  if (!address.is_address()) return value.is_address() ? Value{} : value;
  if (address.side != machine.side()) {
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
      lose(machine, std::exchange(value, {}));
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

Value look_up(Machine& machine, Value address, const Clause& clause, const ir::Span& span) {
  if (!address.is_address() || address.side == Side::kDevice) return address;
  const ObjectState& object = machine.look(address.object);
  const bool is_present =
      !object.mappings.empty() || (object.may_be_present && !object.named_without_range);
  if (is_present) address.side = Side::kDevice;
  address.origin = machine.remember(
      {Origin::Kind::kLookUp, machine.site(span), clause, address.object, address.number});
  return address;
}

}  // namespace ferry::analysis
