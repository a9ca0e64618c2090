// Reads compile_commands.json, as CMake, Meson and Bear write it.
#pragma once

#include <filesystem>
#include <map>

#include "checker/project/flags.h"

namespace ferry::project {

// The words of each file's commands, by its canonical path. Paths in them are absolute.
// `build` is the file or its folder. Throws if it is malformed.
std::map<std::string, std::vector<Flags>> read_compile_commands(const std::filesystem::path& build);

// The one in the project's top folder or its `build` folder. Empty if there is none.
std::filesystem::path find_compile_commands(const std::filesystem::path& root);

}  // namespace ferry::project
