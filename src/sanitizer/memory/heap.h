// The live blocks that the program's own code has allocated.
#pragma once

#include "sanitizer/base/range_map.h"
#include "sanitizer/debug/site.h"

namespace ferry::sanitizer {

struct HeapBlock {
  const Site* allocated_at = nullptr;
  bool is_kernels = false;  // device code allocated it
};

struct Heap : RangeMap<HeapBlock> {};

}  // namespace ferry::sanitizer
