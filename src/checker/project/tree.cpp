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

// A build may remove a folder meanwhile, which would end a recursive iterator's whole walk.
std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::vector<fs::path> folders{folder};
  std::error_code is_out_of_reach;
  while (!folders.empty()) {
    const fs::directory_iterator entries(folders.back(), is_out_of_reach);
    folders.pop_back();
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "CMakeFiles") continue;
      if (entry.is_regular_file(is_out_of_reach)) files.push_back(entry.path());
      if (entry.is_directory(is_out_of_reach) && !entry.is_symlink(is_out_of_reach))
        folders.push_back(entry.path());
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
