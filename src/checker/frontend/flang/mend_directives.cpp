// Patches directives. One that may begin a kernel is never dropped by itself, since its code would
// then pass for the host's.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/frontend/flang/mends.h"
#include "checker/ir/identifiers.h"

namespace ferry::frontend::fortran {
namespace {

using llvm::Regex;
using llvm::StringRef;

struct WrittenClause {
  std::string name;
  ir::Span span;  // with its parentheses
};

// Those that have parentheses.
std::vector<WrittenClause> clauses_of(const Patches& patches, const ir::Span& directive) {
  const StringRef text = patches.text(directive);
  std::vector<WrittenClause> clauses;
  for (std::size_t open = text.find('('); open != StringRef::npos; open = text.find('(', open)) {
    const StringRef before = text.take_front(open).rtrim();
    std::size_t begin = before.size();
    while (begin > 0 && ir::is_in_name(before[begin - 1])) --begin;
    for (int depth = 0; open < text.size();) {
      depth += (text[open] == '(') - (text[open] == ')');
      if (++open; depth == 0) break;
    }
    clauses.push_back({before.substr(begin).lower(),
                       {directive.file, static_cast<std::uint32_t>(directive.begin + begin),
                        static_cast<std::uint32_t>(directive.begin + open)}});
  }
  return clauses;
}

// The line of code before the directive, in lower case.
std::string line_before(const Patches& patches, ir::Span place) {
  for (place = patches.line_at(place); place.begin > 0;) {
    place = patches.line_at({place.file, place.begin - 1});
    const StringRef line = patches.text(place).trim();
    const bool is_comment = line.starts_with("!") && !line.starts_with("!$");
    if (!line.empty() && !is_comment && !line.starts_with("#")) return line.lower();
  }
  return {};
}

// With no name, a `routine` between two procedures is meant for the second.
void drop_routine(Mending& file, const DirectiveLine& directive) {
  static const Regex named("^routine *\\( *([a-z0-9_]+)");
  static const Regex heading("(subroutine|function) +([a-z0-9_]+)", Regex::IgnoreCase);
  llvm::SmallVector<StringRef, 3> groups;
  const StringRef next = file.patches.text(directive.span.file).substr(directive.span.end);
  if (named.match(directive.words, &groups) || heading.match(next, &groups))
    file.result.damage.routines.insert(groups.back().lower());
  file.unit.lost_declarations |= !named.match(directive.words);
  file.result.damage.skipped.insert(directive.span);
  file.patches.blank(directive.span);
}

}  // namespace

// These are forms that other compilers take, and that lose nothing by the patch.
void mend_forms_of_directives(Mending& file, const std::vector<Complaint>& errors) {
  static const Regex between_procedures("^(end *(subroutine|function)|end$|contains$)");
  static const Regex loop("^!\\$acc.* loop");
  for (const DirectiveLine& directive : file.source.directives()) {
    const StringRef words = directive.words;
    if (!words.starts_with("routine") && !words.starts_with("cache")) continue;
    const std::string before = line_before(file.patches, directive.span);
    if (words.starts_with("routine") && between_procedures.match(before))
      drop_routine(file, directive);
    if (words.starts_with("cache") && loop.match(before)) {
      file.result.damage.skipped.insert(directive.span);
      file.patches.blank(directive.span);
    }
  }
  for (const Complaint& error : errors) {
    const DirectiveLine* directive = file.directive_of(error);
    if (!directive) continue;
    // Flang rejects these optional lines after a loop that ends at a label.
    if (directive->is_end() && StringRef(directive->words).rtrim().ends_with("loop"))
      file.patches.blank(directive->span);
    if (!StringRef(error.message).contains("DO CONCURRENT")) continue;
    for (const WrittenClause& clause : clauses_of(file.patches, directive->span)) {
      if (clause.name == "collapse" || clause.name == "tile") file.patches.blank(clause.span);
    }
  }
}

bool mend_directive(Mending& file, const Complaint& error, bool is_in_body) {
  static const Regex stands_alone("^(target +)?(enter|exit|update|declare|cache|set|init)");
  // Without one of these the directive would mean something else for data that it does not name.
  static const Regex bears_on_all("wait|async|depend|default|if|self|when|otherwise|device$");
  const DirectiveLine& directive = *file.directive_of(error);
  if (StringRef(directive.words).starts_with("routine")) {
    drop_routine(file, directive);
    file.unit.lost_declarations = true;
    return true;
  }
  if (!is_in_body) return false;
  const ir::Span place = file.source.span(error.where);
  for (const WrittenClause& clause : clauses_of(file.patches, directive.span)) {
    if (place.begin < clause.span.begin || place.begin >= clause.span.end ||
        bears_on_all.match(clause.name) || file.patches.text(clause.span).contains('\n'))
      continue;
    file.result.damage.skipped.insert(clause.span);
    file.patches.blank(clause.span);
    return true;
  }
  const bool is_droppable = stands_alone.match(directive.words) &&
                            !StringRef(directive.words).contains("wait") &&
                            file.unit.language == ir::Language::kFreeFortran;
  if (!is_droppable || !file.patches.overwrite(directive.span, "continue")) return false;
  file.result.damage.skipped.insert(directive.span);
  return true;
}

}  // namespace ferry::frontend::fortran
