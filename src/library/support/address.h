// Addresses as numbers, since most of ours point into the user's memory or the device's.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ferry {

using Address = uintptr_t;

inline constexpr size_t kPointerSize = sizeof(Address);
inline constexpr Address kAddressLimit = Address{1} << 48;

struct Range {
  Address start = 0;
  Address end = 0;

  size_t size() const { return end - start; }
  bool empty() const { return start >= end; }
  bool contains(Address address) const { return address - start < size(); }
  bool contains(Range other) const { return start <= other.start && other.end <= end; }
  bool overlaps(Range other) const { return start < other.end && other.start < end; }
  auto operator<=>(const Range&) const = default;
};

// Empty if they do not overlap.
inline Range intersection(Range a, Range b) {
  const Address start = std::max(a.start, b.start);
  return {start, std::max(start, std::min(a.end, b.end))};
}

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

inline std::byte* bytes_at(Address address) {
  return reinterpret_cast<std::byte*>(address);
}

// A slot is a place that holds a pointer. In a packed struct it may be unaligned.
inline Address read_slot(const void* slot) {
  Address value = 0;
  std::memcpy(&value, slot, sizeof value);
  return value;
}

inline void write_slot(void* slot, Address value) {
  std::memcpy(slot, &value, sizeof value);
}

inline Address read_slot(Address slot) {
  return read_slot(bytes_at(slot));
}

inline void write_slot(Address slot, Address value) {
  write_slot(bytes_at(slot), value);
}

// Tells most numbers from addresses: small integers lie below, and floating-point values above.
inline bool looks_like_address(Address value) {
  constexpr Address kLowest = 64 * 1024;
  return value >= kLowest && value < kAddressLimit;
}

// Whether the top bits may hold a tag. A double that is taken for a pointer must not pass for one.
inline bool may_have_high_tag(Address value) {
  constexpr unsigned kExponentShift = 52;
  const Address exponent = value >> kExponentShift & 0x7ff;
  return value >= kAddressLimit && (exponent < 0x380 || exponent > 0x47f);
}

inline Address round_up(Address address, size_t multiple) {
  return (address + multiple - 1) / multiple * multiple;
}

}  // namespace ferry
