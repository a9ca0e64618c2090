// ferry check: finds the sources, analyses them, prints the findings and applies their fixes.
#pragma once

#include <string>
#include <vector>

namespace ferry::command {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string build_dir;
  std::vector<std::string> flags;
  std::vector<std::string> enabled_rules;
  std::vector<std::string> disabled_rules;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  unsigned jobs = 0;  // 0 for one on each core
  unsigned timeout_seconds = 60;
};

int check(const CheckOptions& options);

}  // namespace ferry::command
