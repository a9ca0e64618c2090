#include "checker/report/rewriter.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ferry::report {
namespace {

using ir::Construct;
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

std::size_t written_items(const ir::Directive& directive) {
  return llvm::count_if(directive.items,
                        [](const ir::Item& item) { return !item.implicit && item.clause; });
}

}  // namespace

void Rewriter::replace(const Span& span, std::string text) {
  has_failed_ |= !span || span.in_macro;
  Edit edit{span, std::move(text)};
  if (!llvm::is_contained(edits_, edit)) edits_.push_back(std::move(edit));
}

void Rewriter::describe(std::string change) {
  if (!llvm::is_contained(changes_, change)) changes_.push_back(std::move(change));
}

std::optional<Fix> Rewriter::finish(bool is_certain) const {
  const bool changes_nothing = llvm::all_of(
      edits_, [&](const Edit& edit) { return edit.span && sources_.text(edit.span) == edit.text; });
  if (has_failed_ || changes_nothing) return std::nullopt;
  return Fix{llvm::join(changes_, "; "), edits_, is_certain && !has_guess_};
}

void Rewriter::append(const ir::Directive& directive, const std::string& clause) {
  has_failed_ |= directive.is_call;
  replace(end_of(directive.span), " " + clause);
}

void Rewriter::change_item(const ir::Directive& directive, const ir::Item& item,
                           std::optional<Direction> direction, const std::optional<Data>& range) {
  if (item.implicit || !item.clause || item.span.in_macro || item.shape == ir::Shape::kGraph) {
    const bool is_renamed_call =
        item.shape == ir::Shape::kGraph && direction && direction->to_host && !range;
    if (!is_renamed_call) return give_up();
    replace(item.keyword, "ferry_copyout");
    return describe("call ferry_copyout");
  }
  const Direction old{item.to_device, item.to_host};
  if (direction == old && !item.must_be_present) direction.reset();
  has_guess_ |= range && range->is_guess;
  if (directive.is_call) {
    if (range && (range->is_whole() || range->lower != "0")) return give_up();
    const std::string name =
        syntax::routine_name(directive.construct, direction.value_or(old), item.finalize) +
        (directive.asynchronous ? "_async" : "");
    if (direction) replace(item.keyword, name);
    if (range) replace(item.subscript, syntax::bytes(*range));
    return describe(range ? fmt::format("{}({}, {})", name, item.name, syntax::bytes(*range))
                          : "call " + name);
  }

  const std::string entry =
      range ? item.name + syntax::subscript(*range) : std::string(sources_.text(item.span));
  const std::string clause =
      syntax::clause(directive.model, directive.construct, direction.value_or(old), entry);
  describe(item.must_be_present && !direction && directive.construct != Construct::kUpdate
               ? entry
               : clause);
  if (direction && (!item.alone_in_clause || !item.keyword ||
                    (item.must_be_present && directive.model == Model::kOpenMp))) {
    if (item.alone_in_clause) return replace(item.clause, clause);
    remove_entry(item);
    return append(directive, clause);
  }
  if (direction)
    replace(item.keyword, syntax::keyword(directive.model, directive.construct, *direction));
  if (range)
    replace(item.shape == ir::Shape::kSection ? item.subscript : end_of(item.span),
            syntax::subscript(*range));
}

void Rewriter::replace_entry(const ir::Item& item, const std::vector<Data>& entries) {
  std::vector<std::string> texts;
  for (const Data& data : entries) {
    has_failed_ |= data.is_call;
    has_guess_ |= data.is_guess;
    texts.push_back(syntax::section(data));
  }
  replace(item.span, llvm::join(texts, ", "));
  describe(fmt::format("{}({})", sources_.text(item.keyword), llvm::join(texts, ", ")));
}

void Rewriter::rename_clause(const ir::Directive& directive, const ir::Item& item,
                             const std::string& name) {
  const std::string clause = fmt::format("{}({})", name, sources_.text(item.span));
  describe(clause);
  if (item.alone_in_clause) return replace(item.keyword, name);
  remove_entry(item);
  append(directive, clause);
}

// Takes the comma that follows, or for the last entry the one before. Two fixes that would empty a
// list between them then clash, and the second is made again in the next round.
void Rewriter::remove_entry(const ir::Item& item) {
  const StringRef text = sources_.text(item.span.file);
  Span removed = item.span;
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
    replace({removed.file, comma, comma + 1}, "");
    return replace(removed, "");
  }
  if (after.starts_with(",")) {
    removed.end = text.size() - after.drop_front().ltrim(kBlanks).size();
  } else if (before.ends_with(",")) {
    removed.begin = before.size() - 1;
  } else {
    give_up();
  }
  replace(removed, "");
}

void Rewriter::remove_line(const Span& span) {
  const StringRef text = sources_.text(span.file);
  const StringRef before = text.take_front(span.begin).rtrim(kBlanks);
  StringRef after = text.substr(span.end).ltrim(kBlanks);
  after.consume_front(";");
  const bool is_alone =
      before.ends_with("\n") && (after.consume_front("\r\n") || after.consume_front("\n"));
  replace(
      {span.file, is_alone ? static_cast<std::uint32_t>(before.size()) : span.begin,
       is_alone ? static_cast<std::uint32_t>(text.size() - after.size()) : span.end, span.in_macro},
      "");
}

void Rewriter::remove_item(const ir::Directive& directive, const ir::Item& item) {
  if (item.implicit || !item.clause || directive.is_call) return give_up();
  describe(fmt::format("remove '{}' from its clause", sources_.text(item.span)));
  if (!item.alone_in_clause) return remove_entry(item);
  const bool needs_a_clause =
      directive.construct != Construct::kKernel && item.action != ir::Action::kPrivate;
  if (needs_a_clause && written_items(directive) == 1) return remove_line(directive.span);
  Span removed = item.clause;
  removed.begin = StringRef(sources_.text(removed.file))
                      .take_front(removed.begin)
                      .rtrim(kSpacing)
                      .rtrim(',')
                      .size();
  replace(removed, "");
}

void Rewriter::make_final(const ir::Directive& directive, const ir::Item& item) {
  if (directive.is_call) {
    const std::string name = syntax::routine_name(Construct::kExit, {false, item.to_host}, true);
    has_failed_ |= directive.asynchronous || item.shape == ir::Shape::kGraph;
    replace(item.keyword, name);
    return describe("call " + name);
  }
  if (directive.model == Model::kOpenAcc) {
    append(directive, "finalize");
    return describe("add finalize");
  }
  const std::string entry(sources_.text(item.span));
  if (item.to_host)
    insert_before(directive.span, syntax::data_statement(Model::kOpenMp, Construct::kUpdate,
                                                         {false, true}, {entry}));
  const std::string clause = fmt::format("map(delete: {})", entry);
  describe(clause);
  if (item.alone_in_clause) return replace(item.clause, clause);
  remove_entry(item);
  append(directive, clause);
}

void Rewriter::add_mapping(const ir::Directive& directive, Direction direction, const Data& data) {
  has_failed_ |= data.is_call;
  has_guess_ |= data.is_guess;
  const std::string clause =
      syntax::clause(directive.model, directive.construct, direction, syntax::section(data));
  append(directive, clause);
  describe("add " + clause);
}

void Rewriter::add_clause(const ir::Directive& directive, const std::string& name,
                          const Data& data) {
  const std::string clause = fmt::format("{}({})", name, syntax::section(data));
  append(directive, clause);
  describe("add " + clause);
}

bool Rewriter::add_reduction(const ir::Directive& directive, const std::string& name,
                             const Span& target) {
  const StringRef text = sources_.text(target.file);
  const StringRef assignment =
      text.substr(target.begin).take_until([](char c) { return c == ';'; });
  const std::string operation = syntax::reduction_operator(name, assignment);
  if (operation.empty()) return false;
  add_clause(directive, "reduction", {operation + ": " + name});
  return true;
}

// A directive is indented as the file's others are, and a statement as the code beside it.
std::string Rewriter::indentation(const Span& statement, const std::string& line) const {
  const StringRef text = sources_.text(statement.file);
  const auto margin_at = [&](std::size_t offset) {
    return StringRef(sources_.position(statement.file, offset).line_text)
        .take_while(llvm::isSpace)
        .str();
  };
  if (line.starts_with('#') && !text.contains(" #pragma") && !text.contains("\t#pragma")) return {};
  for (const StringRef next : llvm::split(
           text.substr(sources_.position(statement.file, statement.begin).line_begin), '\n')) {
    const bool is_code = !next.trim().empty() && !next.ltrim().starts_with("#") &&
                         !text.take_front(next.data() - text.data()).rtrim("\r\n").ends_with("\\");
    if (line.starts_with('#') || (is_code && !next.ltrim().starts_with("}")))
      return margin_at(next.data() - text.data());
    if (is_code) return margin_at(next.data() - text.data()) + "  ";
  }
  return margin_at(statement.begin);
}

void Rewriter::describe_insertion(const std::string& line, const char* where, const Span& span,
                                  std::uint32_t offset) {
  describe(fmt::format("add '{}' {} {}:{}", line, where, sources_.display_path(span.file),
                       sources_.position(span.file, offset).line));
}

void Rewriter::remove_statement(const Span& statement) {
  describe(fmt::format("remove '{}'", sources_.text(statement)));
  remove_line(statement);
}

void Rewriter::insert_before(const Span& statement, const std::string& line, bool needs_braces) {
  if (line.empty() || !statement) return give_up();
  if (needs_braces) {
    put_before(statement, "{");
    put_after(statement, "}");
  }
  put_before(statement, line);
  describe_insertion(line, "before", statement, statement.begin);
  include_header_for(statement, line);
}

void Rewriter::insert_after(const Span& statement, const std::string& line, bool needs_braces) {
  if (line.empty() || !statement) return give_up();
  put_after(statement, line);
  if (needs_braces) {
    put_before(statement, "{");
    put_after(statement, "}");
  }
  describe_insertion(line, "after", statement, statement.end);
  include_header_for(statement, line);
}

void Rewriter::put_before(const Span& statement, const std::string& line) {
  const Position position = sources_.position(statement.file, statement.begin);
  const StringRef earlier = position.line_text.substr(0, position.column - 1);
  const std::string added = indentation(statement, line) + line + "\n";
  if (earlier.trim().empty()) {
    replace({statement.file, position.line_begin, position.line_begin, statement.in_macro}, added);
  } else {
    replace(start_of(statement), "\n" + added + earlier.take_while(llvm::isSpace).str());
  }
}

void Rewriter::put_after(const Span& statement, const std::string& line) {
  const Position position = sources_.position(statement.file, statement.end);
  const StringRef rest = StringRef(position.line_text).substr(position.column - 1).trim();
  const std::string added = "\n" + indentation(statement, line) + line;
  const bool is_only_comment =
      rest.starts_with("//") || (rest.starts_with("/*") && rest.find("*/") == rest.size() - 2);
  if (rest.empty() || rest == ";" || is_only_comment) {
    const std::uint32_t line_end = position.line_begin + position.line_text.size();
    replace({statement.file, line_end, line_end, statement.in_macro}, added);
  } else {
    replace(end_of(statement), added + "\n");
  }
}

// Goes after the last include that no #if encloses, or else before the first line of code.
void Rewriter::include_header_for(const Span& statement, const std::string& line) {
  const char* header = line.starts_with("acc_")                         ? "openacc.h"
                       : StringRef(line).contains_insensitive("ferry_") ? "ferry.h"
                                                                        : nullptr;
  const StringRef text = sources_.text(statement.file);
  if (!header || text.contains(fmt::format("<{}>", header)) ||
      text.contains(fmt::format("\"{}\"", header)))
    return;
  const std::uint32_t top = sources_.position(statement.file, 0).line_begin;
  std::uint32_t offset = top;
  bool is_in_opening_comment = true;
  int depth = 0;
  for (const StringRef next : llvm::split(text.slice(top, statement.begin), '\n')) {
    const StringRef code = next.ltrim();
    depth += code.starts_with("#if") ? 1 : code.starts_with("#endif") ? -1 : 0;
    is_in_opening_comment &= code.starts_with("//") || code.starts_with("#define _");
    if (is_in_opening_comment || (depth == 0 && code.starts_with("#include")))
      offset = next.end() + 1 - text.data();
  }
  replace({statement.file, offset, offset}, fmt::format("#include <{}>\n", header));
}

void Rewriter::put_on_device(Model model, const ir::Function& function) {
  insert_before(function.declaration, model == Model::kOpenAcc ? "#pragma acc routine seq"
                                                               : "#pragma omp declare target");
  if (model == Model::kOpenMp) insert_after(function.declaration, "#pragma omp end declare target");
}

void Rewriter::put_on_device(Model model, const ir::Global& global) {
  const std::string name(sources_.text(global.variable.span));
  Span statement = global.declaration;
  const std::size_t semicolon = sources_.text(statement.file).find(';', statement.end);
  if (semicolon == std::string_view::npos) return give_up();
  statement.end = semicolon + 1;
  insert_after(statement, model == Model::kOpenMp
                              ? fmt::format("#pragma omp declare target({})", name)
                              : fmt::format("#pragma acc declare {}({})",
                                            global.initializer ? "copyin" : "create", name));
}

}  // namespace ferry::report
