// What libferry knows about the live blocks of the malloc family.
#pragma once

#include <vector>

#include "heap/shadow.h"
#include "support/address.h"

namespace ferry::heap {

// False if the program's malloc is not libferry's.
bool is_tracking();

// False once a block went unrecorded for lack of address space.
bool is_complete();

// The block that holds this address, or an empty range.
Range find(Address address);

// A watched block is reported by take_freed once the program has freed or reallocated it.
inline void watch(Address start) {
  uint8_t& byte = region_of(start)->byte(start);
  if (byte != kNoBlock) byte |= kWatched;
}

inline void unwatch(Address start) {
  region_of(start)->byte(start) &= ~kWatched;
}

std::vector<Range> take_freed();

// While one of these lives, what its thread frees stays allocated for good.
class KeepFreedMemory {
 public:
  KeepFreedMemory();
  ~KeepFreedMemory();
  KeepFreedMemory(const KeepFreedMemory&) = delete;
  KeepFreedMemory& operator=(const KeepFreedMemory&) = delete;
};

}  // namespace ferry::heap
