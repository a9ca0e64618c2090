// The text of the files under check, with the edits made so far.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "checker/report/finding.h"

namespace ferry::report {

struct Position {
  std::size_t line = 0;    // from 1
  std::size_t column = 0;  // from 1, in bytes, not counting a byte order mark
  std::uint32_t line_begin = 0;
  std::string_view line_text;  // without its ending
};

class Sources {
 public:
  void add(const std::map<ir::Id, std::string>& paths);

  const std::string& path(ir::Id file) const { return files_[file].path; }
  std::string display_path(ir::Id file) const;
  std::string_view text(ir::Id file) const { return load(file).text; }
  std::string_view text(const ir::Span& span) const;
  Position position(ir::Id file, std::uint32_t offset) const;

  // In order, and with the line endings of their files.
  std::vector<Edit> edits_of(const Fix& fix) const;

  // In memory. The edits are in order, do not overlap, and come from `edits_of`.
  void apply(const std::vector<Edit>& edits);

  std::map<std::string, std::string> edited_files() const;
  void print_diffs() const;  // on standard output

  // Writes the edited files. Throws, and writes none, if one has been saved since it was read.
  void save() const;

 private:
  struct File {
    std::string path;
    bool is_loaded = false;
    bool uses_cr = false;  // alone, to end its lines; here they end in LF
    std::string original;
    std::string text;
    std::vector<std::uint32_t> line_starts;

    std::string as_saved(std::string lines) const;
  };

  const File& load(ir::Id file) const;

  mutable std::map<ir::Id, File> files_;
  std::chrono::system_clock::time_point began_ = std::chrono::system_clock::now();
};

}  // namespace ferry::report
