#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/report/layout.h"
#include "checker/report/scanning.h"

namespace ferry::report {
namespace {

using ir::Model;
using ir::Span;
using llvm::StringRef;

constexpr StringRef kBlanks = " \t";
constexpr StringRef kSpacing = " \t\r\n\\";  // within a directive, continuations included

Span start_of(const Span& span) {
  return {span.file, span.begin, span.begin, span.in_macro};
}

Span end_of(const Span& span) {
  return {span.file, span.end, span.end, span.in_macro};
}

// Such as `UNROLL(4)` or `_Pragma("ivdep")`, with no semicolon.
bool is_lone_macro(StringRef line) {
  static const llvm::Regex form(R"(^([[:alpha:]_][[:alnum:]_]*) *(\(.*\))?$)");
  llvm::SmallVector<StringRef> parts;
  return form.match(line, &parts) &&
         !llvm::is_contained({"if", "else", "for", "while", "do", "switch"}, parts[1]);
}

class CLayout : public Layout {
 public:
  using Layout::Layout;

  void put_before(const Span& statement, const std::string& line, bool needs_block) override {
    const Span whole = with_pragmas(statement);
    if (needs_block) add_braces(whole);
    if (!needs_block) end_label(whole);
    add_before(whole, line);
  }

  void put_after(const Span& statement, const std::string& line, bool needs_block) override {
    add_after(statement, line);
    if (needs_block) add_braces(with_pragmas(statement));
  }

  void close_region(const Span& /*statement*/, Model /*model*/) override {}
  void provide_for(const Span& statement, const std::string& line) override;
  void remove_entry(const Span& entry) override;
  void remove_clause(const Span& clause) override;
  void remove_line(const Span& span) override;
  Declaration for_device(Model model, const ir::Function& function) override;
  Declaration for_device(Model model, const ir::Global& global) override;

 private:
  std::uint32_t end_of_code_before(ir::Id file, std::uint32_t offset) const;
  Position start_of_logical_line(ir::Id file, std::uint32_t offset) const;
  Span with_pragmas(Span statement) const;
  Span with_specifiers(Span declaration) const;
  Span with_semicolon(Span declaration);
  void end_label(const Span& statement);
  void add_before(const Span& statement, const std::string& line);
  void add_after(const Span& statement, const std::string& line);
  std::string indentation(const Span& statement, const std::string& line) const;

  void add_braces(const Span& statement) {
    add_before(statement, "{");
    add_after(statement, "}");
  }
};

// Passes over blanks and comments.
std::uint32_t CLayout::end_of_code_before(ir::Id file, std::uint32_t offset) const {
  StringRef before = StringRef(sources().text(file)).take_front(offset).rtrim();
  while (!before.empty()) {
    const std::uint32_t line_begin = sources().position(file, before.size() - 1).line_begin;
    const std::size_t comment =
        before.ends_with("*/") ? before.rfind("/*") : before.find("//", line_begin);
    if (comment == StringRef::npos || before.slice(line_begin, comment).count('"') % 2 == 1) break;
    before = before.take_front(comment).rtrim();
  }
  return before.size();
}

Position CLayout::start_of_logical_line(ir::Id file, std::uint32_t offset) const {
  Position line = sources().position(file, offset);
  while (line.line > 1) {
    const Position previous = sources().position(file, line.line_begin - 1);
    if (!previous.line_text.ends_with('\\')) break;
    line = previous;
  }
  return line;
}

// A pragma such as `GCC ivdep` belongs to the statement after it, also from within an #if.
Span CLayout::with_pragmas(Span statement) const {
  static const llvm::Regex stands_alone(
      "^# *pragma +(acc +(wait|update|enter|exit|init|set|shutdown|cache|declare|routine)|"
      "omp +(barrier|taskwait|taskyield|flush|end|declare|threadprivate|requires|cancel|scan|"
      "target +(update|enter|exit))|(GCC|clang) +diagnostic|once|message|STDC|region|endregion)");
  // A construct of the model that is checked is a statement of its own, around this one.
  const bool is_openmp =
      changes_.program && changes_.program->reader_of(statement.file).model == Model::kOpenMp;
  const llvm::Regex own_model(is_openmp ? "^# *pragma +omp " : "^# *pragma +acc ");
  int open_conditions = 0;
  bool has_pragma = false;
  for (std::uint32_t top = statement.begin;;) {
    const std::uint32_t end = end_of_code_before(statement.file, top);
    if (end == 0) break;
    const Position line = start_of_logical_line(statement.file, end - 1);
    const StringRef code = StringRef(line.line_text).ltrim();
    const StringRef word = code.drop_front().ltrim();
    const StringRef whole = sources().text({statement.file, line.line_begin, end});
    const bool is_pragma =
        code.starts_with("#") ? word.starts_with("pragma") : is_lone_macro(whole.trim());
    if (is_pragma ? stands_alone.match(code) || own_model.match(code) : !code.starts_with("#"))
      break;
    open_conditions -= nesting_of(code);
    if (open_conditions < 0 || (open_conditions == 0 && conditional_of(code) == Conditional::kElse))
      break;
    has_pragma |= is_pragma;
    top = code.data() - sources().text(statement.file).data();
    if (has_pragma && open_conditions == 0) statement.begin = top;
  }
  return statement;
}

// Clang's range leaves out attributes, `extern "C"` and macros that come to nothing.
Span CLayout::with_specifiers(Span declaration) const {
  const StringRef text = sources().text(declaration.file);
  for (;;) {
    const std::uint32_t end = end_of_code_before(declaration.file, declaration.begin);
    if (end == 0 || StringRef(";{}").contains(text[end - 1])) return declaration;
    const Position line = start_of_logical_line(declaration.file, end - 1);
    const StringRef code = text.slice(line.line_begin, end).ltrim();
    const bool is_prefix =
        sources().position(declaration.file, declaration.begin).line == line.line ||
        code.ends_with("]]") || code.ends_with("\"");
    if (code.empty() || code.starts_with("#") || !is_prefix) return declaration;
    const StringRef own = code.substr(code.find_last_of(";{}") + 1).ltrim();
    declaration.begin = own.data() - text.data();
  }
}

Span CLayout::with_semicolon(Span declaration) {
  const std::size_t semicolon = sources().text(declaration.file).find(';', declaration.end);
  changes_.has_failed |= semicolon == std::string_view::npos;
  declaration.end = semicolon + 1;
  return declaration;
}

// Not every compiler takes a directive for a label's statement, so the label gets an empty one.
void CLayout::end_label(const Span& statement) {
  std::uint32_t end = end_of_code_before(statement.file, statement.begin);
  while (end > 0) {
    const Position line = start_of_logical_line(statement.file, end - 1);
    if (!StringRef(line.line_text).ltrim().starts_with("#")) break;
    end = end_of_code_before(statement.file, line.line_begin);
  }
  if (end > 0 && sources().text(statement.file)[end - 1] == ':')
    changes_.replace({statement.file, end - 1, end}, ":;");
}

// Takes the comma that follows, or for the last entry the one before. Two fixes that would empty a
// list between them then clash, and the second is made again in the next round.
void CLayout::remove_entry(const Span& entry) {
  const StringRef text = sources().text(entry.file);
  Span removed = entry;
  StringRef after = text.substr(removed.end).ltrim(kSpacing);
  StringRef before = text.take_front(removed.begin).rtrim(kSpacing);
  while (after.starts_with("/*")) after = after.split("*/").second.ltrim(kSpacing);
  while (before.ends_with("*/")) before = before.rsplit("/*").first.rtrim(kSpacing);
  const StringRef between = after.starts_with(",")
                                ? text.slice(removed.end, text.size() - after.size())
                                : text.slice(before.size(), removed.begin);
  if (between.contains("/*") && (after.starts_with(",") || before.ends_with(","))) {
    const std::uint32_t comma =
        after.starts_with(",") ? text.size() - after.size() : before.size() - 1;
    changes_.replace({removed.file, comma, comma + 1}, "");
    return changes_.replace(removed, "");
  }
  if (after.starts_with(",")) {
    removed.end = text.size() - after.drop_front().ltrim(kBlanks).size();
  } else if (before.ends_with(",")) {
    removed.begin = before.size() - 1;
  } else {
    changes_.has_failed = true;
  }
  changes_.replace(removed, "");
}

void CLayout::remove_clause(const Span& clause) {
  Span removed = clause;
  removed.begin = StringRef(sources().text(clause.file))
                      .take_front(clause.begin)
                      .rtrim(kSpacing)
                      .rtrim(',')
                      .size();
  changes_.replace(removed, "");
}

void CLayout::remove_line(const Span& span) {
  const StringRef text = sources().text(span.file);
  const StringRef before = text.take_front(span.begin).rtrim(kBlanks);
  StringRef after = text.substr(span.end).ltrim(kBlanks);
  after.consume_front(";");
  const bool is_alone =
      before.ends_with("\n") && (after.consume_front("\r\n") || after.consume_front("\n"));
  changes_.replace(
      {span.file, is_alone ? static_cast<std::uint32_t>(before.size()) : span.begin,
       is_alone ? static_cast<std::uint32_t>(text.size() - after.size()) : span.end, span.in_macro},
      "");
}

// A directive is indented as the file's others are, and a statement as the code beside it.
std::string CLayout::indentation(const Span& statement, const std::string& line) const {
  const StringRef text = sources().text(statement.file);
  const auto margin_at = [&](std::size_t offset) {
    return StringRef(sources().position(statement.file, offset).line_text)
        .take_while(llvm::isSpace)
        .str();
  };
  if (line.starts_with('#') && !text.contains(" #pragma") && !text.contains("\t#pragma")) return {};
  for (const StringRef next : llvm::split(
           text.substr(sources().position(statement.file, statement.begin).line_begin), '\n')) {
    const bool is_code = !next.trim().empty() && !next.ltrim().starts_with("#") &&
                         !text.take_front(next.data() - text.data()).rtrim("\r\n").ends_with("\\");
    if (line.starts_with('#') || (is_code && !next.ltrim().starts_with("}")))
      return margin_at(next.data() - text.data());
    if (is_code) return margin_at(next.data() - text.data()) + "  ";
  }
  return margin_at(statement.begin);
}

void CLayout::add_before(const Span& statement, const std::string& line) {
  const Position position = sources().position(statement.file, statement.begin);
  const StringRef earlier = position.line_text.substr(0, position.column - 1);
  const std::string added = indentation(statement, line) + line + "\n";
  if (earlier.trim().empty()) {
    changes_.replace({statement.file, position.line_begin, position.line_begin, statement.in_macro},
                     added);
  } else {
    changes_.replace(start_of(statement), "\n" + added + earlier.take_while(llvm::isSpace).str());
  }
}

void CLayout::add_after(const Span& statement, const std::string& line) {
  const Position position = sources().position(statement.file, statement.end);
  const StringRef rest = StringRef(position.line_text).substr(position.column - 1).trim();
  const std::string added = "\n" + indentation(statement, line) + line;
  const bool is_only_comment =
      rest.starts_with("//") || (rest.starts_with("/*") && rest.find("*/") == rest.size() - 2);
  if (rest.empty() || rest == ";" || is_only_comment) {
    const std::uint32_t line_end = position.line_begin + position.line_text.size();
    changes_.replace({statement.file, line_end, line_end, statement.in_macro}, added);
  } else {
    changes_.replace(end_of(statement), added + "\n");
  }
}

// Goes after the last include that no #if encloses, or else before the first line of code.
void CLayout::provide_for(const Span& statement, const std::string& line) {
  const char* header = line.starts_with("acc_")                         ? "openacc.h"
                       : StringRef(line).contains_insensitive("ferry_") ? "ferry.h"
                                                                        : nullptr;
  const StringRef text = sources().text(statement.file);
  if (!header || text.contains(fmt::format("<{}>", header)) ||
      text.contains(fmt::format("\"{}\"", header)))
    return;
  const std::uint32_t top = sources().position(statement.file, 0).line_begin;
  std::uint32_t offset = top;
  bool is_in_opening_comment = true;
  int depth = 0;
  for (const StringRef next : llvm::split(text.slice(top, statement.begin), '\n')) {
    const StringRef code = next.ltrim();
    depth += nesting_of(code);
    is_in_opening_comment &= code.starts_with("//") || code.starts_with("#define _");
    if (is_in_opening_comment || (depth == 0 && code.starts_with("#include")))
      offset = next.end() + 1 - text.data();
  }
  changes_.replace({statement.file, offset, offset}, fmt::format("#include <{}>\n", header));
}

Declaration CLayout::for_device(Model model, const ir::Function& function) {
  changes_.has_failed |= !function.declaration;
  if (model == Model::kOpenMp) {
    return {function.has_source ? with_specifiers(function.declaration)
                                : with_semicolon(with_specifiers(function.declaration)),
            "#pragma omp declare target", "#pragma omp end declare target"};
  }
  // GCC wants the directive before the first use, and outside any function.
  const Span& first = function.prototype ? function.prototype : function.declaration;
  changes_.has_failed |=
      llvm::any_of(changes_.program->unit(function.unit).functions, [&](const ir::Function& other) {
        return other.has_source && other.id != function.id && other.declaration.contains(first);
      });
  const bool is_definition = function.has_source && !function.prototype;
  const StringRef statement = is_definition ? "" : sources().text(with_semicolon(first));
  const bool stands_alone = !llvm::Regex(R"(^[^(]*,|\)[[:space:]]*,)").match(statement) &&
                            with_specifiers(first) == first;
  if (is_definition || stands_alone) return {with_specifiers(first), "#pragma acc routine seq"};
  return {with_semicolon(first), {}, fmt::format("#pragma acc routine({}) seq", function.name)};
}

Declaration CLayout::for_device(Model model, const ir::Global& global) {
  // A static member is defined outside its class.
  const bool is_qualified = StringRef(sources().text(global.variable.span.file))
                                .take_front(global.variable.span.begin)
                                .rtrim()
                                .ends_with("::");
  const std::string name(is_qualified ? global.variable.name
                                      : sources().text(global.variable.span));
  // A line can follow `EXTERN double g;`, though a macro begins that.
  Span statement = with_semicolon(global.declaration);
  statement.in_macro &= global.variable.span.in_macro;
  return {statement,
          {},
          model == Model::kOpenMp ? fmt::format("#pragma omp declare target({})", name)
                                  : fmt::format("#pragma acc declare {}({})",
                                                global.initializer ? "copyin" : "create", name)};
}

}  // namespace

std::unique_ptr<Layout> c_layout(Changes& changes) {
  return std::make_unique<CLayout>(changes);
}

}  // namespace ferry::report
