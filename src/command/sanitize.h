// `ferry sanitize`: runs a compiler, with the flags that make the program check itself.
#pragma once

#include <string>
#include <vector>

namespace ferry::command {

// Becomes the compiler, so it returns only by throwing.
[[noreturn]] void sanitize(const std::vector<std::string>& command);

}  // namespace ferry::command
