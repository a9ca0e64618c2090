// Puts names to what differs between host and device.
#pragma once

#include <cstdio>
#include <string>

#include "graph/resolver.h"
#include "transfer/roots.h"

namespace ferry {

// Returns whether they agree in all that the root reaches. The stream may be null.
bool print_verdict(const Resolver& resolver, const Root& root, const std::string& root_text,
                   const Comparison& comparison, FILE* stream);

}  // namespace ferry
