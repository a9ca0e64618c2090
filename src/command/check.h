// ferry check: finds the sources, analyses them, prints the findings and applies their fixes.
#pragma once

#include <string>

#include "checker/settings/settings.h"

namespace ferry::command {

struct CheckOptions {
  settings::Settings settings;
  std::string config;
  bool no_config = false;
  bool no_baseline = false;
  std::string new_baseline;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  std::string format = "text";
  std::string output;
  std::string colour = "auto";
  unsigned jobs = 0;  // 0 for one on each core
  std::string cache_dir;
  bool no_cache = false;
};

int check(const CheckOptions& options);

}  // namespace ferry::command
