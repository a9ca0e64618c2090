// The IR as text, for those who work on the checker.
#pragma once

#include <ostream>

#include "checker/ir/unit.h"

namespace ferry::ir {

// Prints each function that has a body, with one node on a line and its operands below it.
void print(std::ostream& out, const Unit& unit);

}  // namespace ferry::ir
