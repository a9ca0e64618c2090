// What libgfortran reads and writes: input, output, intrinsics, and packed array arguments.
#include "types/fortran.h"
#include "sanitizer/hooks/wrap.h"

using namespace ferry;
using namespace ferry::sanitizer;

namespace {

struct Array {
  fortran::Descriptor descriptor;
  fortran::Dimension dimensions[fortran::kMostRank];
};

void note_dimensions(const Array& array, int rank, Address first, Use use, Address caller) {
  const size_t size = array.descriptor.element_size;
  if (rank == 0) return ferry_access_(first, size, use, caller);
  const fortran::Dimension& last = array.dimensions[rank - 1];
  const ptrdiff_t step = last.stride * static_cast<ptrdiff_t>(array.descriptor.span);
  if (rank == 1 && step == static_cast<ptrdiff_t>(size))
    return ferry_access_(first, size * last.extent(), use, caller);
  for (ptrdiff_t i = 0; i < last.extent(); ++i)
    note_dimensions(array, rank - 1, first + i * step, use, caller);
}

void note_array(const Array* array, Use use, Address caller) {
  const fortran::Descriptor& descriptor = array->descriptor;
  // gfortran leaves the span unset in some descriptors, whose elements then lie side by side.
  Array known{descriptor};
  known.descriptor.span = descriptor.element_size;
  const bool has_gaps =
      descriptor.span > descriptor.element_size && !looks_like_address(descriptor.span);
  if (has_gaps) known.descriptor.span = descriptor.span;
  for (int i = 0; i < descriptor.rank; ++i) known.dimensions[i] = array->dimensions[i];
  if (descriptor.data != 0) note_dimensions(known, descriptor.rank, descriptor.data, use, caller);
}

}  // namespace

// A statement's items go through a function for their type. `size` is a kind or a length.
#define FERRY_WRAP_ITEM(type, Size, parts)                                                      \
  FERRY_WRAP(void, _gfortran_transfer_##type, void* statement, void* item, Size size) {         \
    note_write(item, size * (parts), FERRY_CALLER);                                             \
    __real__gfortran_transfer_##type(statement, item, size);                                    \
  }                                                                                             \
  FERRY_WRAP(void, _gfortran_transfer_##type##_write, void* statement, void* item, Size size) { \
    note_read(item, size * (parts), FERRY_CALLER);                                              \
    __real__gfortran_transfer_##type##_write(statement, item, size);                            \
  }

FERRY_WRAP_ITEM(integer, int, 1)
FERRY_WRAP_ITEM(logical, int, 1)
FERRY_WRAP_ITEM(real, int, 1)
FERRY_WRAP_ITEM(complex, int, 2)
FERRY_WRAP_ITEM(character, size_t, 1)

FERRY_WRAP(void, _gfortran_transfer_array, void* statement, Array* array, int kind, size_t length) {
  note_array(array, Use::kWrite, FERRY_CALLER);
  __real__gfortran_transfer_array(statement, array, kind, length);
}

FERRY_WRAP(void, _gfortran_transfer_array_write, void* statement, Array* array, int kind,
           size_t length) {
  note_array(array, Use::kRead, FERRY_CALLER);
  __real__gfortran_transfer_array_write(statement, array, kind, length);
}

// It makes a contiguous copy of a section, which the callee may only overwrite. So this is no read.
FERRY_WRAP(void, _gfortran_internal_unpack, Array* array, void* packed) {
  note_array(array, Use::kPerhapsWrite, FERRY_CALLER);
  __real__gfortran_internal_unpack(array, packed);
}

#define FERRY_WRAP_RANDOM(kind)                                 \
  FERRY_WRAP(void, _gfortran_random_r##kind, void* number) {    \
    note_write(number, kind, FERRY_CALLER);                     \
    __real__gfortran_random_r##kind(number);                    \
  }                                                             \
  FERRY_WRAP(void, _gfortran_arandom_r##kind, Array* numbers) { \
    note_array(numbers, Use::kWrite, FERRY_CALLER);             \
    __real__gfortran_arandom_r##kind(numbers);                  \
  }

FERRY_WRAP_RANDOM(4)
FERRY_WRAP_RANDOM(8)

// These take their result, then their array. Arguments that one lacks are passed on unread.
#define FERRY_WRAP_INTRINSIC(name, use)                                                    \
  FERRY_WRAP(void, _gfortran_##name, Array* result, Array* source, long a, long b, long c, \
             long d) {                                                                     \
    note_array(source, use, FERRY_CALLER);                                                 \
    __real__gfortran_##name(result, source, a, b, c, d);                                   \
    note_array(result, Use::kWrite, FERRY_CALLER);                                         \
  }

FERRY_WRAP_INTRINSIC(cshift0_4, Use::kCopy)
FERRY_WRAP_INTRINSIC(eoshift0_4, Use::kCopy)
FERRY_WRAP_INTRINSIC(reshape_4, Use::kCopy)
FERRY_WRAP_INTRINSIC(reshape_r4, Use::kCopy)
FERRY_WRAP_INTRINSIC(reshape_r8, Use::kCopy)
FERRY_WRAP_INTRINSIC(reshape_c8, Use::kCopy)
FERRY_WRAP_INTRINSIC(spread, Use::kCopy)

#define FERRY_WRAP_PRODUCT(type)                                                       \
  FERRY_WRAP(void, _gfortran_matmul_##type, Array* result, Array* left, Array* right,  \
             int tries_blas, int blas_limit, void* gemm) {                             \
    note_array(left, Use::kRead, FERRY_CALLER);                                        \
    note_array(right, Use::kRead, FERRY_CALLER);                                       \
    __real__gfortran_matmul_##type(result, left, right, tries_blas, blas_limit, gemm); \
    note_array(result, Use::kWrite, FERRY_CALLER);                                     \
  }                                                                                    \
  FERRY_WRAP_INTRINSIC(sum_##type, Use::kRead)

#define FERRY_WRAP_ORDERED(type)                     \
  FERRY_WRAP_PRODUCT(type)                           \
  FERRY_WRAP_INTRINSIC(maxval_##type, Use::kRead)    \
  FERRY_WRAP_INTRINSIC(minval_##type, Use::kRead)    \
  FERRY_WRAP_INTRINSIC(maxloc0_4_##type, Use::kRead) \
  FERRY_WRAP_INTRINSIC(minloc0_4_##type, Use::kRead)

FERRY_WRAP_ORDERED(i4)
FERRY_WRAP_ORDERED(r4)
FERRY_WRAP_ORDERED(r8)
FERRY_WRAP_PRODUCT(c4)
FERRY_WRAP_PRODUCT(c8)
