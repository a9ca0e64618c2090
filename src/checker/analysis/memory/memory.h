// The integers and addresses that objects hold.
#pragma once

#include <vector>

#include "checker/analysis/machine.h"
#include "checker/analysis/memory/losses.h"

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

// An ambiguous address has a loss if it may also lie in none of its candidates. This one has none yet.
Value anywhere_else();

// A value that may be either. `loop` is where the choice between them is made.
Value either(const Value& left, const Value& right, LoopId loop, Symbols& symbols);

std::vector<ObjectId> pointees(const Contents& contents);
std::vector<ObjectId> reachable(const Machine& machine, std::vector<ObjectId> roots);

// The blocks to which some pointer leads in `left`, when it leads to another in `right`.
std::vector<ObjectId> moved_pointers(const Trace& trace, const State& left, const State& right);

// Calls visit(offset, size, left value, right value) for the cells on which two states disagree.
void for_each_differing_cell(
    Trace& trace, ObjectId id, const State& left, const State& right,
    llvm::function_ref<void(std::int64_t, std::int64_t, const Value&, const Value&)> visit);

}  // namespace ferry::analysis
