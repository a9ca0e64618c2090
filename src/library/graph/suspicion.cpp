#include "graph/suspicion.h"

#include <bit>

#include "heap/heap.h"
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

// aligned_alloc wants a size that is rounded up to the alignment.
bool holds_whole_objects(Range room, size_t size) {
  constexpr size_t kLeastRounding = 32;
  const size_t rounding = size_t{1} << std::countr_zero(room.start | room.size());
  const size_t slack = room.size() % size;
  return slack == 0 || (rounding >= kLeastRounding && slack < rounding && room.size() >= 2 * size);
}

// This is where a pointer lands that is meant for the next block, with a lower bound above zero.
bool is_near_end(Address pointer, Range room) {
  constexpr size_t kNear = 256;
  return room.end - pointer <= std::min(kNear, room.size() / 4);
}

}  // namespace

bool is_suspect(Address slot, const Link& link, const Type& type, Range room) {
  if (link.rank > 0) return fortran::read<fortran::Descriptor>(slot).rank != link.rank;
  const Address pointer = read_slot(slot);
  const size_t offset = pointer - room.start;
  if (type.kind == Type::Kind::kVoid) return false;
  // A number may be a member of anything.
  if (type.kind == Type::Kind::kScalar || type.size == 0) {
    const bool is_word = type.size <= kPointerSize && std::has_single_bit(type.size);
    return (is_word && pointer % type.size != 0) ||
           (!link.may_be_end && is_near_end(pointer, room));
  }
  const bool is_open_ended = type.is_flexible || type.tail.element;
  const bool is_on_grid =
      offset % type.size == 0 && (is_open_ended || holds_whole_objects(room, type.size));
  return !is_on_grid || (room.end - pointer >= type.size && holds_nonsense(pointer, type));
}

bool lies_before_a_block(Address pointer, const Type& type) {
  const Address second = pointer + std::max<size_t>(type.size, 1);
  return second != 0 && heap::find(second).start == second;
}

}  // namespace ferry
