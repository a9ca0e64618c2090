// The folders of a project.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ferry::project {

// The top of the checkout that holds the path, or else the path's own folder.
std::filesystem::path project_root(const std::filesystem::path& path);

// In order, and without hidden files, CMake's own, or what lies behind a link to a folder.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

// Greater for paths that are nearer in the tree.
struct Nearness {
  std::ptrdiff_t shared_folders = 0;
  std::ptrdiff_t own_folders = 0;  // negated

  auto operator<=>(const Nearness&) const = default;
};
Nearness nearness(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ferry::project
