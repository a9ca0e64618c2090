// Collects one round of edits to a program's files.
//
// All that `ferry map` adds is whole lines and clauses, so that taking them out again leaves the text
// that they were planned on. Where a line has no room, as beside a statement that is an `if`'s whole
// body, the round only makes room, and the plan is made again.
#pragma once

#include <set>

#include "checker/placement/flow/flow.h"
#include "checker/report/layout.h"

namespace ferry::placement {

// Ends a comment on each line that is written but is no data directive, so that the next run knows it.
inline constexpr llvm::StringLiteral kOwnMark = "ferry map";

class Editor {
 public:
  Editor(const report::Sources& sources, const ir::Program& program)
      : sources(sources), program(program) {}

  const report::Sources& sources;
  const ir::Program& program;
  std::set<Refusal> refusals;

  bool is_fortran(ir::Id file) const {
    return program.reader_of(file).language != ir::Language::kC;
  }
  std::string marked(ir::Id file, const std::string& line) const;

  bool fits(const Position& position);
  void add_line(const Position& position, const std::string& line);
  void provide_for(const ir::Span& statement, const std::string& line);  // a header or a module
  void append(const ir::Span& directive, const std::string& clause);
  void replace(const ir::Span& span, const std::string& text);
  void remove_line(const ir::Span& span);
  void remove_clauses(const ir::Span& directive, const std::set<ir::Span>& clauses,
                      const std::string& added);
  void add(const std::vector<report::Edit>& edits);

  bool only_makes_room() const { return !room_.empty(); }

  // In order. Of two that overlap, the later is left out.
  std::vector<report::Edit> edits() const;

 private:
  std::optional<std::vector<report::Edit>> lay_out(
      ir::Id file, llvm::function_ref<void(report::Layout&)> change) const;
  void change(const ir::Span& place, llvm::function_ref<void(report::Layout&)> change);
  void refuse_change(const ir::Span& place);
  std::optional<std::vector<report::Edit>> insertion(const Position& position,
                                                     const std::string& line) const;
  bool is_whole_line(const report::Edit& edit) const;
  bool add_braces(const ir::Span& statement);
  void make_room(const Position& position);

  std::vector<report::Edit> edits_;
  std::vector<report::Edit> room_;
  std::set<ir::Span> roomy_;
  std::map<Position, bool> fitting_;
};

}  // namespace ferry::placement
