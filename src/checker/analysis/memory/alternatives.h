// Blocks that only some paths have. After
//
//     if (scheme == 1) rain = malloc(small); else rain = malloc(large);
//
// `rain` leads to one of two blocks, but no run has both. They are *alternatives*: whichever exists
// is the one that it leads to. So what is done through the pointer is surely done to each. A block
// also keeps the conditions under which it exists, and a later test of `scheme` picks one again.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// Whether the object cannot exist on a path with these facts.
bool is_ruled_out(const ObjectState& object, std::span<const Fact> facts, const Symbols& symbols);

// Whether no run has both objects.
bool exclude_each_other(const Machine& machine, ObjectId left, ObjectId right);

// Whether each block to which the value may lead is, if it exists, the one to which it does.
bool is_decisive(const Value& value);
bool has_alternatives(const Value& value);  // and there are several

// What an ambiguous address is if it leads to this candidate.
Value address_in(const Value& address, ObjectId candidate);

// The address without the candidates that `is_absent`, unless that is all of them.
Value narrow(Value address, llvm::function_ref<bool(ObjectId)> is_absent);
Value narrow(const Machine& machine, Value address);

// Runs `act`, which does the same to each block of these groups of alternatives. The checker may have
// missed a test that rules some out, so a fault is reported only if a whole group has it. Returns the
// loss that any other is put down to.
const Loss* act_on_alternatives(Machine& machine, llvm::ArrayRef<std::vector<ObjectId>> groups,
                                const ir::Span& span, llvm::function_ref<void()> act);

}  // namespace ferry::analysis
