// How gfortran, from version 8 on, lays out array descriptors and polymorphic objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/address.h"

namespace ferry::fortran {

inline constexpr int kMostRank = 15;

struct Dimension {
  ptrdiff_t stride;  // in spans
  ptrdiff_t lower;
  ptrdiff_t upper;

  ptrdiff_t extent() const { return upper >= lower ? upper - lower + 1 : 0; }
};

// A Dimension for each of the array's follows this.
struct Descriptor {
  Address data;
  ptrdiff_t offset;
  size_t element_size;
  int32_t version;
  uint8_t rank;
  int8_t type;
  int16_t attribute;
  size_t span;  // of a pointer to components of larger elements, the size of those
};

inline size_t descriptor_size(size_t rank) {
  return sizeof(Descriptor) + rank * sizeof(Dimension);
}

// What a polymorphic object has in place of a virtual table.
struct TypeTable {
  int32_t hash;
  size_t size;
  Address parent;
  Address default_value;  // a variable of the type, or null for an intrinsic one
};

// An argument that is declared `class(*), dimension(..)`.
struct AnyArgument {
  Descriptor descriptor;
  Dimension dimensions[kMostRank];
  Address type_table;
};

template <typename Layout>
Layout read(Address address) {
  Layout value;
  std::memcpy(&value, bytes_at(address), sizeof value);
  return value;
}

// From the lowest element of the array that a descriptor names to the end of its highest.
inline Range extent_of(Address descriptor, size_t element_size) {
  const auto array = read<Descriptor>(descriptor);
  Range extent{array.data, array.data + element_size};
  for (size_t i = 0; i < array.rank; ++i) {
    const auto each = read<Dimension>(descriptor + descriptor_size(i));
    const ptrdiff_t reach = each.stride * std::max<ptrdiff_t>(each.extent() - 1, 0);
    (reach < 0 ? extent.start : extent.end) += reach * element_size;
  }
  return extent;
}

// Visits the unbroken runs of an array's elements. Strides count in steps of `span` bytes.
template <typename Visit>
void for_each_run(Address descriptor, size_t span, Visit&& visit) {
  const auto array = read<Descriptor>(descriptor);
  const size_t step = std::max(span, array.element_size);
  size_t run = array.element_size;
  std::vector<Dimension> outer;
  for (size_t i = 0; i < array.rank; ++i) {
    const auto each = read<Dimension>(descriptor + descriptor_size(i));
    if (each.extent() == 0) return;
    if (outer.empty() && each.stride * step == run) {
      run *= each.extent();
    } else {
      outer.push_back(each);
    }
  }
  const auto descend = [&](const auto& self, Address start, size_t rank) -> void {
    if (rank == 0) return visit(Range{start, start + run});
    const Dimension& last = outer[rank - 1];
    for (ptrdiff_t i = 0; i < last.extent(); ++i)
      self(self, start + i * last.stride * step, rank - 1);
  };
  descend(descend, array.data, outer.size());
}

}  // namespace ferry::fortran
