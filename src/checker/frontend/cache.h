// Keeps parsed units between runs. An entry is good while every file that its parse read, or
// looked for, is as it was.
#pragma once

#include <optional>

#include "checker/frontend/frontend.h"

namespace ferry::frontend {

// Flang does not say what it reads, so this finds it in the text of the source and its modules.
FilesRead fortran_inputs(const project::Source& source, const Options& options);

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
