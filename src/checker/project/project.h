// Finds the sources to check, and how to parse each.
#pragma once

#include <string>
#include <vector>

#include "checker/ir/directive.h"

namespace ferry::project {

struct Source {
  std::string path;       // canonical
  std::string directory;  // where relative paths in `flags` start; empty for the current one
  std::vector<std::string> flags;
  bool is_cxx = false;
  ir::Model model = ir::Model::kOpenAcc;
  ir::Language language = ir::Language::kC;

  // The sources of the Fortran modules that it uses, directly or not. They come before it.
  std::vector<std::string> needs;
};

struct Request {
  std::vector<std::string> paths;  // files and folders
  std::string build_dir;           // holds compile_commands.json
  std::vector<std::string> flags;
};

// A file appears once for each programming model that the project uses. Throws on a bad request.
std::vector<Source> find_sources(const Request& request);

std::vector<std::string> include_dirs(const Source& source);  // absolute

std::string canonical_path(const std::string& path);
std::string read_file(const std::string& path);

}  // namespace ferry::project
