// Finds the sources to check, and how to parse each.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/ir/directive.h"

namespace ferry::project {

// A macro that a build file defines somewhere. It is used only if a source does not parse without.
struct SpareMacro {
  std::string value;
  std::string file;
};

struct Source {
  std::string path;                // canonical
  std::vector<std::string> flags;  // with absolute paths
  bool is_cxx = false;
  ir::Model model = ir::Model::kOpenAcc;
  ir::Language language = ir::Language::kC;

  // The sources of the Fortran modules that it uses, directly or not. They come before it.
  std::vector<std::string> needs;

  std::map<std::string, SpareMacro> spare_macros;
  std::string shared_memory_by;  // the flag that has host and device share memory, if any
};

struct Request {
  std::vector<std::string> paths;  // files and folders
  std::string build_dir;           // holds compile_commands.json
  std::vector<std::string> flags;  // with absolute paths
};

// A file appears once for each programming model that the project uses. Throws on a bad request.
std::vector<Source> find_sources(const Request& request);

std::vector<std::string> include_dirs(const Source& source);

// Equal for two sources if, given the same files, they parse alike.
std::string identity(const Source& source);

std::string canonical_path(const std::string& path);
std::string read_file(const std::string& path);

}  // namespace ferry::project
