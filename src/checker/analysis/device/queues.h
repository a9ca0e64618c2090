// Asynchronous work, and what may not be done to its data until something has waited for it.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// Orders `execution` after the work on its own queues and on `awaited`.
void await(Machine& machine, const Execution& execution, const std::vector<Value>& awaited);
void await_all(Machine& machine, const Execution& execution);

// Each reports a race with pending work, and becomes pending itself if it is asynchronous.
void queue_use(Machine& machine, const Use& use);
void queue_transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
                    Side destination);
void queue_unmap(Machine& machine, const Clause& clause, ObjectId id, const Region& region);
void queue_free(Machine& machine, const Site& site, ObjectId id);

// An MPI call uses a buffer. One that does not block goes on until a wait or test.
void queue_message(Machine& machine, const Message& message, bool blocks);

// A handle for the message that this statement has begun. A wait for any other number may be for all.
Polynomial make_request(Machine& machine);
void complete(Machine& machine, const Value& request);

// Whether all the conditions held when the work was queued.
bool began_with(const Pending& work, const std::vector<Fact>& conditions);

// After `if (has_wall) queue_kernel();` only one path has that work, and yet none has waited for it.
// So the join keeps it, with the conditions under which it began. `path` and `other` are the facts
// of the two paths.
std::vector<Pending> work_begun_on(const ObjectState& object, const std::vector<Fact>& path,
                                   const std::vector<Fact>& other);
void keep_work(ObjectState& joined, const std::vector<Pending>& begun);

}  // namespace ferry::analysis
