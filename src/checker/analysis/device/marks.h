// Keeps track of which side holds each byte's current value.
//
// Subtracting symbolic regions is hard, so a mark is never cut. It collects exceptions instead,
// and a read is at fault only if one particular byte can be shown to escape them all.
#pragma once

#include <initializer_list>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

using MarkKinds = std::initializer_list<Mark::Kind>;

void add_mark(Machine& machine, ObjectId id, Mark mark);
void clear_marks(Machine& machine, ObjectId id, MarkKinds kinds, const Region& region);
void drop_reported_marks(Machine& machine, ObjectId id, MarkKinds kinds);

// Whether the two regions of the object surely meet outside the exceptions.
bool surely_meet(const Machine& machine, const ObjectState& object, const Region& left,
                 const Region& right, const std::vector<Region>& exceptions = {});

// Whether the mark applies to some byte of `region` on the current path.
bool affects(const Machine& machine, const ObjectState& object, const Mark& mark,
             const Region& region);

// The effect of copying `region` to the other side.
void transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
              Side destination);

// The clause would have copied `region`, had the reference count been different.
void note_missed_transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
                          Side destination);

// The device's copy of `region` is gone.
void discard_device_copy(Machine& machine, const Clause& clause, ObjectId id, const Region& region);

// Whether it may be there only on some MPI ranks. Those that skip an update may be just the ones at
// an edge, whose messages go nowhere. A neighbour or a place in the grid may depend on the rank too.
bool is_of_some_ranks(const Machine& machine, const Mark& mark);

}  // namespace ferry::analysis
