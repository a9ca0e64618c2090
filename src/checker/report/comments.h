// Finds the comments and continued lines of a C, C++ or Fortran file, with no parser.
#pragma once

#include <vector>

#include "checker/report/sources.h"

namespace ferry::report {

// Each with its opening and closing marks.
std::vector<ir::Span> find_comments(ir::Id file, const Sources& sources);

// The line that holds `offset`, with those that continue it and those that it continues.
ir::Span whole_line(ir::Id file, std::uint32_t offset, const Sources& sources);

}  // namespace ferry::report
