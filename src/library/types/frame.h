// The variables on the calling thread's stack.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "support/address.h"

namespace ferry {

// One call that is under way.
struct Frame {
  Address code = 0;  // within the call that it is making
  Range memory;      // from its stack pointer up to its caller's
  Address frame_pointer = 0;
};

// The innermost first.
std::vector<Frame> current_frames();

// Null if the address lies in none.
const Frame* frame_holding(Address address, std::span<const Frame> frames);

// A variable that lies in its function's frame.
struct LocalVariable {
  enum class Base : uint8_t { kFrameEnd, kFramePointer, kStackPointer };

  Dwarf_Die entry;
  Base base;
  Address offset;  // wraps around if it is negative

  Address address_in(const Frame& frame) const;
};

// The variables that are in scope at a code address of this unit, inlined functions' included.
std::vector<LocalVariable> local_variables(Dwarf_Die unit, Dwarf_Addr code);

}  // namespace ferry
