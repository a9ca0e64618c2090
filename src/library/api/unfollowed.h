// The report of ferry_print_unfollowed.
#pragma once

#include <cstdio>
#include <string>

#include "graph/resolver.h"

namespace ferry {

void print_unfollowed(const Resolver& resolver, const Root& root, const std::string& root_text,
                      FILE* stream);

}  // namespace ferry
