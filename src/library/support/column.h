// Short fields at even distances, such as one member of each element of a long array.
#pragma once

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
};

}  // namespace ferry
