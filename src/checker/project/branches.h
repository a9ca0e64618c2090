// Finds the macros that would bring in the code which an #if leaves out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "checker/project/flags.h"

namespace ferry::project {

struct LeftOut {
  std::string_view text;  // of the whole file
  std::uint32_t offset = 0;
};

// A few sets of -D flags, each of which brings in some of the places. They define no macro that
// `flags` define or undefine, and none that is a compiler's to define.
std::vector<Flags> options_for(const std::vector<LeftOut>& places, const Flags& flags);

// For the report, such as "an #if leaves it out; see -D".
const char* why_left_out(const LeftOut& place);

}  // namespace ferry::project
