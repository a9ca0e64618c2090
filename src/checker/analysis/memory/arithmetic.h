// Integer and address arithmetic on abstract values.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

Value apply(Machine& machine, ir::Op op, const Value& left, const Value& right);

// 1 or 0, or a symbol that is one of them.
Polynomial truth(Machine& machine, const Value& value);
Polynomial truth(Machine& machine, const Fact& fact);

Polynomial quotient(Machine& machine, const Polynomial& dividend, const Polynomial& divisor);

// A subscript about which little is known still stays inside its array.
Polynomial within(Machine& machine, const Polynomial& index, std::int64_t extent);

// The numbers that paths have given it before they met. Empty if one of them is not known.
std::vector<std::int64_t> possible_values(const Symbols& symbols, const Polynomial& number);

}  // namespace ferry::analysis
