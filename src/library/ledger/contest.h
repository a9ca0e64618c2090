// Decides what comes back in a saved copy that the host has changed too. The device's changed bytes
// always do. They bring the rest of their member or array, where the pointers tell its extent.
//
// With `struct { double t, dt; }`, a host that advances t and a kernel that sets dt both keep their
// work. If both set dt, all eight bytes are the kernel's.
#pragma once

#include "ledger/saved_copy.h"

namespace ferry {

// The stretches are those of one block in this copy, in order. In an arena, other graphs know
// where their own members and arrays lie.
void settle(const SavedCopy& copy, std::span<const Decisions::Contested> stretches,
            const Views& views, std::span<const Views* const> sharers, Decisions& decisions);

// What the named members lead to in this unit of the block: all of it, or members of its structs.
std::vector<Range> named_in(const Unit& unit, Range block, const Views& named);

// Visits the rows of a table as units of their own, and any other unit as it is.
template <typename Visit>
void for_each_row(const Unit& unit, Visit&& visit) {
  if (unit.stride == 0) return visit(unit);
  for (size_t offset = 0; offset < unit.extent.size(); offset += unit.stride) {
    const Address start = unit.extent.start + offset;
    visit(Unit{{start, start + unit.stride}, unit.kind, unit.type, unit.target + offset});
  }
}

}  // namespace ferry
