// Digests that stay the same when code only moves within its files.
#pragma once

#include "checker/ir/unit.h"

namespace ferry::ir {

std::uint64_t digest_of(const Function& function);

// Of all that an analysis can learn from the unit, but for its functions.
std::uint64_t digest_of_declarations(const Unit& unit);

}  // namespace ferry::ir
