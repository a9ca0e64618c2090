// Chooses how the ledger remembers each stretch of a long block: the cheapest way that is exact.
#pragma once

#include <memory>

#include "ledger/part.h"

namespace ferry {

// In order, and with no gaps.
std::vector<std::unique_ptr<Part>> parts_of(Range block, const Views& views, bool has_links);

}  // namespace ferry
