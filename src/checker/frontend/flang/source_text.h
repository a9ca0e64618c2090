// The user's own text: the files that Flang read, and the directives that stand in them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/frontend/flang/tree.h"
#include "checker/frontend/frontend.h"

namespace ferry::frontend::fortran {

// A directive with its continuation lines, from its sentinel to its last word.
struct DirectiveLine {
  ir::Span span;
  std::string words;  // in lower case, without sentinels and comments

  bool is_end() const { return words.starts_with("end"); }
};

class SourceText {
 public:
  SourceText(ir::Unit& unit, const Options& options) : unit_(unit), options_(options) {}

  // Takes the paths that Stretch::file counts through, and adds them to the unit.
  void use_files(const std::vector<std::string>& paths);

  ir::Span span(const Stretch& stretch) const;
  ir::Span span(const Tree& tree) const { return span(tree.where); }
  const std::string& text(ir::Id file) const { return files_.at(file).text; }

  // On one line. For what a macro wrote, `fallback`.
  std::string text(const ir::Span& span, const std::string& fallback) const;
  ir::Span first_word(ir::Span span) const;

  std::vector<DirectiveLine> directives() const;
  const DirectiveLine* directive_at(ir::Id file, std::uint32_t offset) const;
  const DirectiveLine* directive_after(ir::Id file, std::uint32_t offset) const;

 private:
  struct File {
    std::string text;
    std::vector<DirectiveLine> directives;
  };

  ir::Unit& unit_;
  const Options& options_;
  std::vector<ir::Id> ids_;
  std::map<ir::Id, File> files_;
};

}  // namespace ferry::frontend::fortran
