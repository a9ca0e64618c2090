// Reads and writes by host or device code, checked against what is on that side.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

struct Access {
  const Value& address;
  Region once;  // the bytes, in one pass of the loops around it
  ir::Span span;
  Side side = Side::kHost;
  bool writes = false;
  bool is_probe = false;  // see Mark::is_probe
  bool is_copy = false;   // what is read is only passed on
  bool has_peer = false;  // see ir::kWithPeer
};

// Returns whether the access reaches the data that the program means.
bool touch(Machine& machine, const Access& access);

// Counts a kernel's access, and records any access that a loss keeps from being judged.
void account_for(Machine& machine, const Access& access);

// What the pointer `value`, just read from `address`, is on the side that read it.
Value as_seen_here(Machine& machine, const Value& address, Value value, const ir::Node& load);

// The program itself writes the device's copy of a pointer, by a kernel or by a copy.
void set_device_pointer(Machine& machine, const Value& slot, Value pointer, const ir::Span& span);

// The device's view of a host address: translated if the data is present, and otherwise unchanged.
Value look_up(Machine& machine, Value address, const Clause& clause, const ir::Span& span);

// One candidate of an ambiguous address, as the side that is running sees it.
Value as_candidate(Machine& machine, const Value& address, ObjectId id, const ir::Span& span);

// Withdraws the outdated reads since `first_event` that an earlier pass of the loop may have served.
void allow_for_earlier_passes(Machine& machine, std::size_t first_event);

}  // namespace ferry::analysis
