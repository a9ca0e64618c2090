// The summary of one function, given those of its callees.
#pragma once

#include "checker/summaries/summaries.h"

namespace ferry::summaries {

Summary effects_of(const ir::Function& function, Summaries& summaries);

}  // namespace ferry::summaries
