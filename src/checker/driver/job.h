// What one `ferry check` is to do, once the configuration file and the command line are merged.
#pragma once

#include "checker/driver/options.h"
#include "checker/frontend/frontend.h"
#include "checker/report/catalogue.h"

namespace ferry::driver {

struct Job {
  Job(const Options& options, const std::filesystem::path& stand_in_dir);

  // A file that the command line names is never excluded.
  bool is_excluded(const std::string& file) const;

  std::vector<settings::Settings> layers;  // the later overrules the earlier
  std::vector<project::Source> sources;
  std::vector<std::string> other_files;  // see project::find_other_files
  frontend::Options parsing;
  report::RuleSet rules;
  std::string memory = "auto";
  ir::Compiler compiler = ir::Compiler::kAny;  // if the user says which
  std::string baseline;
  bool wants_timelines = false;
  bool dumps_ir = false;
  bool dumps_states = false;
};

}  // namespace ferry::driver
