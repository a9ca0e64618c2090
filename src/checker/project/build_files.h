// What a project's makefiles and CMake lists say, read as text, for sources with no compile command.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "checker/project/project.h"

namespace ferry::project {

class BuildFiles {
 public:
  explicit BuildFiles(std::filesystem::path root) : root_(std::move(root)) {}

  // Gives the source the spare macros and the memory mode of those in and above its folder.
  void inform(Source& source);

 private:
  struct Facts {
    std::map<std::string, SpareMacro> macros;
    std::optional<std::string> shared_memory_by;  // nothing if no device is mentioned
  };

  const Facts& facts_in(const std::filesystem::path& folder);

  std::filesystem::path root_;
  std::map<std::filesystem::path, Facts> facts_;
};

}  // namespace ferry::project
