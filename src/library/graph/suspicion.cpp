#include "graph/suspicion.h"

#include <bit>

#include "types/fortran.h"

namespace ferry {
namespace {

// Whether the object's pointers, as many as are set, all hold things that are no addresses.
bool holds_nonsense(Address object, const Type& type) {
  bool is_any_set = false;
  for (const Link& link : type.links) {
    if (!link.is_followed() || link.in_union) continue;
    const Address value = read_slot(object + link.offset);
    if (looks_like_address(value)) return false;
    is_any_set |= value != 0;
  }
  return is_any_set;
}

}  // namespace

bool is_suspect(Address slot, const Link& link, const Type& type, Range room) {
  if (link.rank > 0) return fortran::read<fortran::Descriptor>(slot).rank != link.rank;
  const Address pointer = read_slot(slot);
  const size_t offset = pointer - room.start;
  // A number may be a member of anything.
  if (type.kind == Type::Kind::kScalar || type.size == 0) {
    return type.size <= kPointerSize && std::has_single_bit(type.size) && pointer % type.size != 0;
  }
  if (type.kind == Type::Kind::kVoid) return false;
  const bool is_open_ended = type.is_flexible || type.tail.element;
  const bool is_on_grid =
      offset % type.size == 0 && (is_open_ended || room.size() % type.size == 0);
  return !is_on_grid || (room.end - pointer >= type.size && holds_nonsense(pointer, type));
}

}  // namespace ferry
