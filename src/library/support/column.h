// Short fields at even distances, such as one member of each element of a long array.
#pragma once

#include <type_traits>

#include "support/address.h"

namespace ferry {

struct Column {
  Address first = 0;
  size_t count = 0;
  size_t size = 0;
  size_t stride = 0;

  Range at(size_t index) const { return {first + index * stride, first + index * stride + size}; }
  size_t bytes() const { return count * size; }
  Range extent() const { return {first, at(count - 1).end}; }
  Column part(size_t from, size_t length) const { return {at(from).start, length, size, stride}; }
  Column packed_at(Address start) const { return {start, count, size, size}; }
};

// The two have as many fields, of one size.
inline void copy_fields(const Column& to, const Column& from) {
  const auto copy_each = [to, from](auto size) {
    for (size_t i = 0; i < to.count; ++i) {
      std::memcpy(bytes_at(to.at(i).start), bytes_at(from.at(i).start), size);
    }
  };
  // With a constant size the loop is short enough to have many cache misses under way.
  if (to.size == 8) return copy_each(std::integral_constant<size_t, 8>{});
  if (to.size == 4) return copy_each(std::integral_constant<size_t, 4>{});
  copy_each(to.size);
}

}  // namespace ferry
