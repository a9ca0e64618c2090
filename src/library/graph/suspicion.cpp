#include "graph/suspicion.h"

#include <bit>

namespace ferry {
namespace {

// aligned_alloc wants a size that is rounded up to the alignment.
bool holds_whole_objects(Range room, size_t size) {
  constexpr size_t kLeastRounding = 32;
  const size_t rounding = size_t{1} << std::countr_zero(room.start | room.size());
  const size_t slack = room.size() % size;
  return slack == 0 || (rounding >= kLeastRounding && slack < rounding && room.size() >= 2 * size);
}

}  // namespace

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

bool is_suspect(Address pointer, const Type& type, Range room) {
  if (type.is_untyped()) return false;
  // A number may be a member of anything.
  if (type.kind == Type::Kind::kScalar || type.size == 0) {
    const bool is_word = type.size <= kPointerSize && std::has_single_bit(type.size);
    return is_word && pointer % type.size != 0;
  }
  const bool is_open_ended = type.is_flexible || type.tail.element;
  const bool is_on_grid = (pointer - room.start) % type.size == 0 &&
                          (is_open_ended || holds_whole_objects(room, type.size));
  return !is_on_grid || (room.end - pointer >= type.size && holds_nonsense(pointer, type));
}

}  // namespace ferry
