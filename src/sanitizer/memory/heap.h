// The live blocks that the program's own code has allocated.
#pragma once

#include "sanitizer/debug/site.h"
#include "sanitizer/memory/range_map.h"

namespace ferry::sanitizer {

struct HeapBlock {
  const Site* allocated_at = nullptr;
  bool is_kernels = false;  // device code allocated it
};

struct Heap : RangeMap<HeapBlock> {};

}  // namespace ferry::sanitizer
