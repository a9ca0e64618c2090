// Giving up on an object, for a reason.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// Three degrees of it: on which side has the value, on whether it is present as well, and on
// everything, for good, along with all that it points to.
void forget_values(Machine& machine, ObjectId id, const Loss& loss);
void forget_presence(Machine& machine, ObjectId id, const Loss& loss);

// Data that has been reported as absent may be present from then on, so that it gets one finding.
// The program has not mapped it, though, and the top of a loop must not take that in.
void forget_reported_absence(Machine& machine, ObjectId id);
bool is_really_absent(const ObjectState& object);
void lose(Machine& machine, const Value& address, const Loss& loss);

// Like forget_values(), after code that writes only on the device. Only the host's writes can leave
// the device's copy behind, so if that was up to date, it still is.
void forget_device_work(Machine& machine, ObjectId id, const Loss& loss);

// The object may have been used here.
void note_vague_use(Machine& machine, ObjectId id);

// Code that is not checked reads the object on the host. If that is out of date, there is a gap.
void note_unchecked_read(Machine& machine, ObjectId id, const Loss& loss);

// `side` may have written the object, at some of these bytes.
void write_vaguely(Machine& machine, ObjectId id, Side side, const Region& region,
                   const Loss& loss);

// The current state is a join of `path` and others, and it is not known whether a run takes that path.
void suspect_dropped_marks(Machine& machine, const State& path, const Loss& loss);

// A kernel may have written the object.
void suspect_host_copy(Machine& machine, ObjectId id, const Loss& loss);

// `reader` may have been given the current values of these bytes.
void lift_suspicion(Machine& machine, ObjectId id, Side reader,
                    const Region& region = Region::anywhere());

bool is_current_on_device(const ObjectState& object);

// The side for which the mark is a fault, if there is one.
std::optional<Side> reader_of(const Mark& mark);

}  // namespace ferry::analysis
