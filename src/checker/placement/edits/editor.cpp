#include "checker/placement/edits/editor.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/ir/identifiers.h"

namespace ferry::placement {
namespace {

using llvm::StringRef;
using report::Edit;
using report::Layout;

constexpr std::size_t kLongestLine = 100;

// Unchanged, unless the text has all of the line.
std::string without_line(StringRef text, const std::string& line) {
  const auto [before, after] = text.split(line + "\n");
  const StringRef earlier_lines = before.rtrim(" \t");
  const bool has_it = before.size() < text.size() && earlier_lines.ends_with("\n");
  return has_it ? (earlier_lines + after).str() : text.str();
}

}  // namespace

std::string Editor::marked(ir::Id file, const std::string& line) const {
  return fmt::format("{}  {} {}", line, is_fortran(file) ? "!" : "//", kOwnMark.str());
}

std::optional<std::vector<Edit>> Editor::lay_out(ir::Id file,
                                                 llvm::function_ref<void(Layout&)> change) const {
  report::Changes changes{sources, &program};
  const std::unique_ptr<Layout> layout =
      is_fortran(file) ? fortran_layout(changes, program.reader_of(file)) : c_layout(changes);
  change(*layout);
  std::vector<Edit> edits = layout->tidy(std::move(changes.edits));
  return changes.has_failed ? std::nullopt : std::optional(std::move(edits));
}

void Editor::change(const ir::Span& place, llvm::function_ref<void(Layout&)> change) {
  const std::optional<std::vector<Edit>> made = lay_out(place.file, change);
  if (made) return llvm::append_range(edits_, *made);
  refuse_change(place);
}

void Editor::refuse_change(const ir::Span& place) {
  const StringRef macro = StringRef(sources.text(place)).take_while(ir::is_in_name);
  std::string reason = "this has to change, and cannot be edited safely";
  if (macro == "_Pragma") {
    reason = "this has to change, and '_Pragma' makes it; write it with '#pragma'";
  } else if (place.in_macro && !macro.empty()) {
    reason = fmt::format("this has to change, and the macro '{}' makes it; write it out here",
                         macro.str());
  }
  refusals.insert({place, reason});
}

std::optional<std::vector<Edit>> Editor::insertion(const Position& position,
                                                   const std::string& line) const {
  return lay_out(position.statement.file, [&](Layout& layout) {
    if (position.is_after())
      return layout.put_after(position.statement, line, position.needs_block);
    layout.put_before(position.statement, line, position.needs_block);
  });
}

bool Editor::fits(const Position& position) {
  const auto [entry, is_new] = fitting_.try_emplace(position);
  if (!is_new) return entry->second;
  // A function that the compiler makes has no closing brace, and a line for a block goes inside it.
  const StringRef text = sources.text(position.statement);
  const bool is_code = text.size() > 1 ? !(position.needs_block && text.starts_with("{"))
                                       : text == "}" || text == ";";
  return entry->second =
             is_code && insertion(position, is_fortran(position.statement.file) ? "continue" : ";")
                            .has_value();
}

bool Editor::is_whole_line(const Edit& edit) const {
  const report::Position place = sources.position(edit.span.file, edit.span.begin);
  if (edit.span.begin != edit.span.end) return false;
  if (edit.text.ends_with('\n')) return edit.span.begin == place.line_begin;
  return edit.span.begin == place.line_begin + place.line_text.size();
}

void Editor::add_line(const Position& position, const std::string& line) {
  const std::optional<std::vector<Edit>> made =
      position.needs_block ? std::nullopt : insertion(position, line);
  if (!made || made->size() != 1 || !is_whole_line(made->front())) return make_room(position);
  edits_.push_back(made->front());
}

void Editor::provide_for(const ir::Span& statement, const std::string& line) {
  for (const Edit& edit : lay_out(statement.file, [&](Layout& layout) {
                            layout.provide_for(statement, line);
                          }).value_or(std::vector<Edit>())) {
    if (!llvm::is_contained(edits_, edit)) edits_.insert(edits_.begin(), edit);
  }
}

// In the usual style, with the opening brace on the line of the `if` or the loop.
bool Editor::add_braces(const ir::Span& statement) {
  const StringRef before =
      StringRef(sources.text(statement.file)).take_front(statement.begin).rtrim();
  const StringRef heading = sources.position(statement.file, before.size() - 1).line_text;
  const StringRef rest =
      StringRef(sources.text(statement.file)).substr(statement.end).split('\n').first.trim();
  const bool ends_line = rest.empty() || rest.take_while(ir::is_in_name) == "else";
  if (heading.contains("//") || heading.ltrim().starts_with("#") || !ends_line ||
      (!before.ends_with(")") && !before.ends_with("else")))
    return false;
  const std::string margin = heading.take_while(llvm::isSpace).str();
  const auto end = static_cast<std::uint32_t>(before.size());
  const bool shares_line =
      !StringRef(sources.text({statement.file, end, statement.begin})).contains('\n');
  room_.push_back(
      {{statement.file, end, shares_line ? statement.begin : end},
       shares_line ? " {\n" + margin + (margin.starts_with('\t') ? "\t" : "  ") : " {"});
  room_.insert(room_.begin(),
               {{statement.file, statement.end, statement.end}, "\n" + margin + "}"});
  return true;
}

// The layout parts the statement from its neighbours to put a marked line there. Taking that out at
// once saves a parse; otherwise the next round does.
void Editor::make_room(const Position& position) {
  const ir::Id file = position.statement.file;
  if (!roomy_.insert(position.statement).second) return;
  if (position.needs_block && !is_fortran(file) && add_braces(position.statement)) return;
  const std::string filler = marked(file, is_fortran(file) ? "continue" : ";");
  if (std::optional<std::vector<Edit>> made = insertion(position, filler)) {
    for (Edit& edit : *made) edit.text = without_line(edit.text, filler);
    return llvm::append_range(room_, *made);
  }
  refusals.insert(
      {position.statement, "a line has to go beside this statement, and there is no room for it"});
}

void Editor::append(const ir::Span& directive, const std::string& clause) {
  if (directive.in_macro) return refuse_change(directive);
  const report::Position end = sources.position(directive.file, directive.end);
  std::string text = " " + clause;
  if (!is_fortran(directive.file) && end.column + text.size() > kLongestLine) {
    const std::string fold = " \\\n" +
                             StringRef(sources.position(directive.file, directive.begin).line_text)
                                 .take_while(llvm::isSpace)
                                 .str() +
                             "    ";
    std::size_t width = fold.size();
    text = fold;
    for (const StringRef entry : llvm::split(clause, ", ")) {
      const bool is_first = entry.data() == clause.data();
      const bool folds = !is_first && width + entry.size() + 4 > kLongestLine;
      text += (is_first ? "" : folds ? "," + fold + "    " : ", ") + entry.str();
      width = (folds ? fold.size() + 4 : width + 2) + entry.size();
    }
  }
  replace({directive.file, directive.end, directive.end, directive.in_macro}, text);
}

void Editor::replace(const ir::Span& span, const std::string& text) {
  report::Changes changes{sources, &program};
  changes.replace(span, text);
  if (changes.has_failed) refuse_change(span);
  if (!is_fortran(span.file)) return llvm::append_range(edits_, changes.edits);
  llvm::append_range(edits_,
                     fortran_layout(changes, program.reader_of(span.file))->tidy(changes.edits));
}

void Editor::remove_line(const ir::Span& span) {
  change(span, [&](Layout& layout) { layout.remove_line(span); });
}

// All of one directive's changes go together, since in Fortran they are folded together.
void Editor::remove_clauses(const ir::Span& directive, const std::set<ir::Span>& clauses,
                            const std::string& added) {
  report::Changes changes{sources, &program};
  const std::unique_ptr<Layout> layout =
      is_fortran(directive.file) ? fortran_layout(changes, program.reader_of(directive.file))
                                 : c_layout(changes);
  for (const ir::Span& clause : clauses) layout->remove_clause(clause);
  if (!added.empty())
    changes.replace({directive.file, directive.end, directive.end, directive.in_macro},
                    " " + added);
  llvm::append_range(edits_, layout->tidy(changes.edits));
  if (changes.has_failed) refuse_change(directive);
}

void Editor::add(const std::vector<Edit>& edits) {
  llvm::append_range(edits_, edits);
}

std::vector<Edit> Editor::edits() const {
  std::vector<Edit> sorted = room_.empty() ? edits_ : room_;
  std::ranges::stable_sort(sorted, {}, [](const Edit& edit) {
    return std::tuple(edit.span.file, edit.span.begin, edit.span.begin != edit.span.end,
                      ~edit.span.end);
  });
  std::vector<Edit> apart;
  for (Edit& edit : sorted) {
    const bool overlaps = !apart.empty() && apart.back().span.file == edit.span.file &&
                          apart.back().span.end > edit.span.begin;
    if (!overlaps) apart.push_back(std::move(edit));
  }
  return apart;
}

}  // namespace ferry::placement
