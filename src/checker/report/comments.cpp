#include "checker/report/comments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace ferry::report {
namespace {

using llvm::StringRef;

enum class Form : std::uint8_t { kC, kFreeFortran, kFixedFortran };

constexpr std::size_t kContinuationColumn = 5;

Form form_of(StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (llvm::is_contained({".f", ".for", ".ftn", ".f77", ".fpp"}, extension))
    return Form::kFixedFortran;
  return extension.starts_with(".f") || extension == ".cuf" ? Form::kFreeFortran : Form::kC;
}

bool is_fortran_directive(StringRef comment) {
  return comment.substr(1).starts_with_insensitive("$acc") ||
         comment.substr(1).starts_with_insensitive("$omp");
}

// These return the length of what `text` starts with.

std::size_t through(StringRef text, StringRef closing, std::size_t from) {
  const std::size_t found = text.find(closing, from);
  return found == StringRef::npos ? text.size() : found + closing.size();
}

std::size_t rest_of_line(StringRef text) {
  return std::min(text.find_first_of("\r\n"), text.size());
}

std::size_t quotation(StringRef text, bool has_escapes) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n')
    at += has_escapes && text[at] == '\\' ? 2 : 1;
  return text.substr(at).starts_with("\n") ? at : at + 1;
}

std::size_t comment(StringRef text, Form form, bool starts_line) {
  if (form == Form::kC) {
    if (text.starts_with("/*")) return through(text, "*/", 2);
    return text.starts_with("//") ? rest_of_line(text) : 0;
  }
  const bool is_comment_line =
      form == Form::kFixedFortran && starts_line && StringRef("cC*").contains(text.front());
  const bool opens = text.front() == '!' || is_comment_line;
  return opens && !is_fortran_directive(text) ? rest_of_line(text) : 0;
}

std::size_t token(StringRef text, Form form) {
  const bool is_c = form == Form::kC;
  if (text.front() == '"' || text.front() == '\'') return quotation(text, is_c);
  if (is_c && text.starts_with("R\"")) {
    const StringRef delimiter = text.substr(2).split('(').first;
    return through(text, (")" + delimiter + "\"").str(), 2);
  }
  const auto is_in_word = [&](char next) {
    return llvm::isAlnum(next) || (is_c && next == '\'' && llvm::isDigit(text.front()));
  };
  return std::max<std::size_t>(1, text.take_while(is_in_word).size());
}

bool continues(StringRef line, StringRef next, Form form) {
  if (form == Form::kC) return line.rtrim().ends_with("\\");
  if (form == Form::kFixedFortran) {
    const bool is_code = next.take_front(kContinuationColumn).trim().empty();
    return (is_code || is_fortran_directive(next)) && next.size() > kContinuationColumn &&
           !StringRef(" 0\t").contains(next[kContinuationColumn]) && !next.starts_with("\t");
  }
  line = line.ltrim();
  if (is_fortran_directive(line)) line = line.drop_front();
  return line.split('!').first.rtrim().ends_with("&");
}

}  // namespace

std::vector<ir::Span> find_comments(ir::Id file, const Sources& sources) {
  const StringRef text = sources.text(file);
  const Form form = form_of(sources.path(file));
  std::vector<ir::Span> comments;
  const std::uint32_t start = sources.position(file, 0).line_begin;
  for (std::uint32_t at = start; at < text.size();) {
    const std::uint32_t length =
        comment(text.substr(at), form, at == start || text[at - 1] == '\n');
    if (length > 0) comments.push_back({file, at, at + length});
    at += length > 0 ? length : token(text.substr(at), form);
  }
  return comments;
}

ir::Span whole_line(ir::Id file, std::uint32_t offset, const Sources& sources) {
  const StringRef text = sources.text(file);
  const Form form = form_of(sources.path(file));
  const auto end_of = [&](const Position& line) { return through(text, "\n", line.line_begin); };
  Position first = sources.position(file, offset);
  Position last = first;
  while (first.line > 1) {
    const Position previous = sources.position(file, first.line_begin - 1);
    if (!continues(previous.line_text, first.line_text, form)) break;
    first = previous;
  }
  while (end_of(last) < text.size()) {
    const Position next = sources.position(file, end_of(last));
    if (!continues(last.line_text, next.line_text, form)) break;
    last = next;
  }
  return {file, first.line_begin, static_cast<std::uint32_t>(end_of(last))};
}

}  // namespace ferry::report
