// Tells from a file's text which programming model it uses. Clang has to know before it parses,
// and cannot take both at once.
#pragma once

#include <vector>

#include "checker/project/project.h"

namespace ferry::project {

// A file that shows no model is parsed for each that the others use.
std::vector<Source> with_models(const std::vector<Source>& sources);

bool has_directives(const std::string& text);

}  // namespace ferry::project
