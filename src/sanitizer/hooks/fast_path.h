// The test that every access of the program runs.
#pragma once

#include <algorithm>
#include <type_traits>

#include "sanitizer/hooks/interface.h"

namespace ferry::sanitizer {

// It looks at whole shadow bytes, so a short access may take the slow path for a neighbour's sake.
template <size_t Size>
[[gnu::always_inline]] inline bool is_plain(Address address, Use use) {
  using Bits =
      std::conditional_t<Size <= 4, uint8_t, std::conditional_t<Size == 8, uint16_t, uint32_t>>;
  const View& view = ferry_view_;
  if (address - view.first >= view.size) [[unlikely]]
    return false;
  Bits bits = 0;
  __builtin_memcpy(&bits, view.shadow + address / kBytesPerShadowByte, sizeof bits);
  return ((bits ^ view.flip) & static_cast<Bits>(use == Use::kRead ? kReadBits : kWriteBits)) == 0;
}

// A macro, so that the caller's address is fetched on the slow paths alone.
#define FERRY_CHECK(pointer, size, use)                                   \
  do {                                                                    \
    if (!is_plain<size>(ferry::address_of(pointer), use)) [[unlikely]]    \
      ferry_access_(ferry::address_of(pointer), size, use, FERRY_CALLER); \
    else if (ferry_view_.is_followed) [[unlikely]]                        \
      ferry_follow_(ferry::address_of(pointer), size, use, FERRY_CALLER); \
  } while (false)

}  // namespace ferry::sanitizer
