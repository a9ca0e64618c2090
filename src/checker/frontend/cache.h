// Keeps parsed units between runs. An entry is good while every file that its parse read, or
// looked for, is as it was. A Fortran source depends on the modules that it uses and not on their
// sources, so a change inside a procedure does not reach the module's users.
#pragma once

#include <optional>

#include "checker/frontend/frontend.h"

namespace ferry::frontend {

// What the parse of a Fortran source has read or looked for, apart from modules.
FilesRead fortran_inputs(const project::Source& source, const ir::Unit& unit,
                         const Options& options);

class Cache {
 public:
  explicit Cache(const Options& options);

  // For Fortran, these also put back and keep the modules that the source makes. The sources that
  // it needs must have been parsed or found.
  std::optional<ir::Unit> find(const project::Source& source);
  void keep(const project::Source& source, const FilesRead& files, const std::string& unit);

 private:
  std::string key_of(const project::Source& source);
  bool is_unchanged(const std::string& path, std::uint64_t digest);

  const Options& options_;
  std::string environment_;
  std::map<std::string, std::uint64_t> digests_;  // of files, and of folders of modules
};

}  // namespace ferry::frontend
