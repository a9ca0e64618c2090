// The integers and addresses that objects hold.
#pragma once

#include <vector>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// What the object holds at `address`. It changes no state, so rules can use it too.
Value peek(Trace& trace, const State& state, const Value& address, std::int64_t size,
           ir::Scalar scalar);

Value load(Machine& machine, const Value& address, std::int64_t size, ir::Scalar scalar);
void store(Machine& machine, const Value& address, std::int64_t size, Value value);

// Like `store`. The descriptors that a loop fills keep their bounds if all get the same.
void store_record(Machine& machine, const Value& address, std::int64_t size, Value value);

// Whether the number is only a name for something of which nothing is known.
bool is_opaque(const Symbols& symbols, const Value& value);

// The integers there become unknown. Addresses are taken to stay: code seldom changes them
// unseen, and forgetting them would split one block into two that seem unrelated.
void scramble(Machine& machine, ObjectId id, const Region& region);

void copy_contents(Machine& machine, const Value& to, const Value& from, const Polynomial& bytes,
                   ir::Id type);

// A value that may be either. `loop` is where the choice between them is made.
Value either(const Value& left, const Value& right, LoopId loop, Symbols& symbols);

std::vector<ObjectId> pointees(const Contents& contents);
std::vector<ObjectId> reachable(const Machine& machine, std::vector<ObjectId> roots);

// Three degrees of giving up on an object: on which side has its value, on whether it is
// present as well, and on everything, for good, along with all that it points to.
void forget_values(Machine& machine, ObjectId id);
void forget_presence(Machine& machine, ObjectId id);
void lose(Machine& machine, const Value& address);

}  // namespace ferry::analysis
