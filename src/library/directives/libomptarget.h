// What Clang passes to its OpenMP runtime. The sanitizer reads it too.
#pragma once

#include <cstdint>

namespace ferry::libomptarget {

// How a kernel's record begins, from LLVM 15 on.
struct KernelArguments {
  uint32_t version;
  uint32_t count;
  void** bases;
  void** addresses;
  int64_t* sizes;
  int64_t* types;
  void** names;
  void** mappers;
  uint64_t trip_count;
  uint64_t flags;  // from version 2 on; the lowest is `nowait`
};

enum MapType : int64_t {
  kTo = 0x1,
  kFrom = 0x2,
  kAlways = 0x4,
  kDelete = 0x8,
  kPointerAndObject = 0x10,
  kPrivate = 0x80,
  kLiteral = 0x100,
  kImplicit = 0x200,
  kPresent = 0x1000,
  kAttach = 0x4000,
  kStrided = 0x1000'0000'0000,
};

}  // namespace ferry::libomptarget
