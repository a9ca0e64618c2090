// What the command line asks of one check.
#pragma once

#include <filesystem>
#include <string>

#include "checker/settings/settings.h"

namespace ferry::driver {

struct Options {
  settings::Settings settings;
  std::string config;
  bool no_config = false;
  bool no_baseline = false;
  std::string new_baseline;
  unsigned jobs = 0;  // 0 for one on each core
  std::string cache_dir;
  bool no_cache = false;
  std::string dump;  // "ir" or "state"
};

}  // namespace ferry::driver
