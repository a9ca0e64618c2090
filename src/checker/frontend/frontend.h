// Turns source files into IR. Each is parsed in a process of its own, so that a file which crashes
// or hangs the compiler costs only that file.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "checker/frontend/files_read.h"
#include "checker/ir/unit.h"
#include "checker/project/project.h"
#include "checker/work/store.h"

namespace ferry::frontend {

struct Options {
  std::filesystem::path stand_in_dir;               // holds the checker's own openacc.h and ferry.h
  std::map<std::string, std::string> edited_files;  // read in place of what is on disk
  std::chrono::seconds time_limit{60};              // for each file
  unsigned jobs = 1;
  work::Store store;
  std::function<void(std::size_t done, std::size_t all)> on_progress;
  std::filesystem::path scratch_dir;  // for Fortran's modules
};

// A temporary folder, which is made only if one of the sources is Fortran.
class ScratchDir {
 public:
  explicit ScratchDir(const std::vector<project::Source>& sources);
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// One unit for each source, in order. A failure leaves a unit that holds only its problems.
// The sources that a Fortran source `needs` must be parsed before it, with the same `scratch_dir`.
std::vector<ir::Unit> parse_all(const std::vector<project::Source>& sources,
                                const Options& options);

// Where a Fortran source leaves its modules for the sources that need them.
std::filesystem::path module_dir(const std::string& source_path, ir::Model model,
                                 const Options& options);

// The same, but a further configuration has a folder of its own, which no other source reads.
std::filesystem::path output_dir(const project::Source& source, const Options& options);

// These parse in this process.
ir::Unit parse_with_clang(const project::Source& source, const Options& options,
                          FilesRead& files_read);
ir::Unit parse_with_flang(const project::Source& source, const Options& options);

}  // namespace ferry::frontend
