// Rewrites `acc shape` and `acc policy` as libferry's declarations and calls.
#pragma once

#include "checker/fixes/deep_clauses.h"

namespace ferry::fixes {

using Directives = std::vector<const ir::Abandoned*>;

std::optional<report::Fix> replace_abandoned(const Directives& directives,
                                             const DeepClauses& clauses,
                                             const report::Sources& sources);

}  // namespace ferry::fixes
