// abandoned-directive: `acc shape` and `acc policy`. It needs no trace, only what was parsed.
#pragma once

#include <vector>

#include "checker/ir/unit.h"
#include "checker/report/sources.h"

namespace ferry::rules {

inline constexpr const char* kAbandonedDirective = "abandoned-directive";

std::vector<report::Finding> find_abandoned(const std::vector<ir::Unit>& units,
                                            const report::Sources& sources);

}  // namespace ferry::rules
