// Keeps parsed units between runs. An entry is good while every file that its parse read, or
// looked for, is as it was.
#pragma once

#include <optional>

#include "checker/frontend/frontend.h"

namespace ferry::frontend {

// What the parse of a Fortran source has read or looked for, with that of the modules that it uses.
FilesRead fortran_inputs(const project::Source& source, const ir::Unit& unit,
                         const Options& options);

class Cache {
 public:
  explicit Cache(const Options& options);

  // For Fortran, these also put back and keep the modules that the source makes.
  std::optional<ir::Unit> find(const project::Source& source);
  void keep(const project::Source& source, const FilesRead& files, const std::string& unit) const;

 private:
  bool is_unchanged(const std::string& path, std::uint64_t digest);

  const Options& options_;
  std::string environment_;
  std::map<std::string, std::uint64_t> digests_;
};

}  // namespace ferry::frontend
