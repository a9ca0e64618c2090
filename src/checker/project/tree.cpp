#include "checker/project/tree.h"

#include <algorithm>

namespace ferry::project {

namespace fs = std::filesystem;

fs::path project_root(const fs::path& path) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(path));
  fs::path own = fs::is_directory(whole) ? whole : whole.parent_path();
  for (fs::path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code unreadable;
    if (fs::exists(folder / ".git", unreadable) || fs::exists(folder / ".ferry.yaml", unreadable))
      return folder;
  }
  return own;
}

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  fs::recursive_directory_iterator walk(folder, fs::directory_options::skip_permission_denied);
  for (const fs::directory_entry& entry : walk) {
    const std::string name = entry.path().filename();
    std::error_code is_broken_link;
    if (name.starts_with('.') || name == "CMakeFiles") {
      walk.disable_recursion_pending();
    } else if (entry.is_regular_file(is_broken_link)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

Nearness nearness(const fs::path& from, const fs::path& to) {
  const std::string& here = from.native();
  const std::string& there = to.native();
  const auto parting = std::ranges::mismatch(here, there).in2;
  return {std::count(there.begin(), parting, '/'), -std::count(parting, there.end(), '/')};
}

}  // namespace ferry::project
