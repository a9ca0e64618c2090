// ferry check: finds the sources, analyses them, prints the findings and applies their fixes.
#pragma once

#include <string>

#include "checker/driver/options.h"

namespace ferry::command {

struct CheckOptions : driver::Options {
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  unsigned fix_timeout = 120;
  std::string format = "text";
  std::string output;
  std::string colour = "auto";
};

int check(const CheckOptions& options);

}  // namespace ferry::command
