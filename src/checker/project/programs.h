// Works out which units make up each program, much as a linker takes objects from an archive.
#pragma once

#include <vector>

#include "checker/ir/unit.h"

namespace ferry::project {

// Each entry point starts a program, which takes the nearest definition of each name that it needs.
// A unit with directives that defines a name differently makes another program.
std::vector<std::vector<const ir::Unit*>> link_programs(const std::vector<ir::Unit>& units);

}  // namespace ferry::project
