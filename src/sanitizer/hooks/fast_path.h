// The test that every access of the program runs.
#pragma once

#include <algorithm>
#include <type_traits>

#include "sanitizer/hooks/interface.h"

namespace ferry::sanitizer {

// It looks at whole shadow bytes, so a short access may take the slow path for a neighbour's sake.
template <size_t Size>
[[gnu::always_inline]] inline bool has_plain_shadow(Address address, Use use) {
  using Bits =
      std::conditional_t<Size <= 4, uint8_t, std::conditional_t<Size == 8, uint16_t, uint32_t>>;
  const View& view = ferry_view_;
  Bits bits = 0;
  __builtin_memcpy(&bits, view.shadow + address / kBytesPerShadowByte, sizeof bits);
  return ((bits ^ view.flip) & static_cast<Bits>(is_write(use) ? kWriteBits : kReadBits)) == 0;
}

// Returns whether it could. Two threads may lose each other's bits, which only hides a mistake.
template <size_t Size>
[[gnu::always_inline]] inline bool leave_footprint(Address address, Use use) {
  const Address key = Footprint::key_of(address, is_write(use));
  const Footprint& footprint = ferry_view_.footprint(key);
  if (footprint.key != key) return false;
  const uint64_t mask = ((uint64_t{1} << Size) - 1) << address % Footprint::kBytesPerWord;
  uint64_t* word = &footprint.words[address % Footprint::kPageSize / Footprint::kBytesPerWord];
  const uint64_t used = __atomic_load_n(word, __ATOMIC_RELAXED);
  if ((used & mask) == mask) return true;
  if (ferry_view_.may_leave_footprints) __atomic_store_n(word, used | mask, __ATOMIC_RELAXED);
  return ferry_view_.may_leave_footprints;
}

template <size_t Size>
[[gnu::always_inline]] inline bool is_settled(const volatile void* pointer, Use use) {
  const Address address = address_of(pointer);
  const Address offset = address - ferry_view_.first;
  if (offset < ferry_view_.size) [[likely]]
    return has_plain_shadow<Size>(address, use);
  return offset < ferry_view_.followed_size && has_plain_shadow<Size>(address, use) &&
         leave_footprint<Size>(address, use);
}

// A macro, so that the caller's address is fetched on the slow path alone.
#define FERRY_CHECK(pointer, size, use)             \
  if (!is_settled<size>(pointer, use)) [[unlikely]] \
  ferry_access_(ferry::address_of(pointer), size, use, FERRY_CALLER)

}  // namespace ferry::sanitizer
