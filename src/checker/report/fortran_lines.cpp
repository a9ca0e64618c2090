#include "checker/report/fortran_lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <map>

#include "checker/ir/identifiers.h"

namespace ferry::report {
namespace {

using llvm::StringRef;

constexpr std::size_t kSentinelLength = 5;
constexpr std::size_t kFixedMargin = 6;

// The last place to break within `room`: between clauses if possible, and else after punctuation.
std::size_t break_in(StringRef code, std::size_t room) {
  std::size_t between_clauses = 0;
  std::size_t anywhere = 0;
  int depth = 0;
  for (std::size_t at = 0; at < std::min(room, code.size() - 1); ++at) {
    depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
    if (code[at + 1] == ' ' && depth <= 0) between_clauses = at + 1;
    if (code[at] == ',' || (anywhere < room / 2 && StringRef("(%: ").contains(code[at])))
      anywhere = at + 1;
  }
  return between_clauses >= room / 2 || anywhere == 0 ? between_clauses : anywhere;
}

}  // namespace

bool FortranForm::is_directive(StringRef line) const {
  const bool is_in_first_column = is_fixed && !line.empty() && StringRef("cC*").contains(line[0]);
  if (!is_in_first_column) line = line.ltrim();
  if (!is_in_first_column && !line.starts_with("!")) return false;
  return line.substr(1).starts_with_insensitive("$acc") ||
         line.substr(1).starts_with_insensitive("$omp");
}

StringRef FortranForm::code_of(StringRef line) const {
  if (is_fixed) line = line.take_front(line_length);
  if (is_directive(line)) {
    line = line.ltrim().drop_front(kSentinelLength).substr(is_fixed ? 1 : 0);
  } else if (line.starts_with("#") ||
             (is_fixed && !line.empty() && StringRef("cC*!").contains(line[0]))) {
    return line.take_back(0);
  } else if (is_fixed) {
    line = line.substr(std::min(kFixedMargin, line.find('\t')));
  }
  return line.split('!').first.trim(" \t\r&");
}

StringRef FortranForm::label_of(StringRef line) const {
  if (is_fixed) line = line.take_front(kFixedMargin - 1).split('\t').first;
  return line.ltrim().take_while(llvm::isDigit);
}

bool FortranForm::opens_loop_to(StringRef label, StringRef code) const {
  const llvm::Regex loop(("^([0-9]+ +)?([a-z0-9_]+ *: *)?do *0*" + label + "([^0-9]|$)").str(),
                         llvm::Regex::IgnoreCase);
  return llvm::any_of(llvm::split(code, '\n'),
                      [&](StringRef line) { return loop.match(code_of(line)); });
}

bool FortranForm::may_jump_to(StringRef label, StringRef code) const {
  const llvm::Regex jump(
      ("(go *to *\\(?|(end|err|eor) *=|[(,] *[*&]|\\)) *([0-9]+ *, *)*0*" + label + "([^0-9]|$)")
          .str(),
      llvm::Regex::IgnoreCase);
  return llvm::any_of(llvm::split(code, '\n'),
                      [&](StringRef line) { return jump.match(code_of(line)); });
}

std::string FortranForm::fold(StringRef line) const {
  const StringRef code = FortranForm{is_fixed, line.size()}.code_of(line);
  const std::size_t start = code.data() - line.data();
  const StringRef ending = line.substr(start + code.size());
  const std::size_t marker = ending.ltrim().starts_with("&") ? ending.find('&') + 1 : 0;
  if (start + code.size() + marker <= line_length || start + 2 >= line_length) return line.str();
  const std::size_t cut = break_in(code, line_length - start - (is_fixed ? 0 : 2));
  const StringRef margin = line.take_while(llvm::isSpace);
  const std::string next = is_directive(line)
                               ? line.take_front(margin.size() + kSentinelLength).str() + "& "
                           : is_fixed ? "     & "
                                      : margin.str() + "  & ";
  if (start + cut <= next.size() || cut == 0) return line.str();
  return line.take_front(start + cut).rtrim().str() + (is_fixed ? "\n" : " &\n") +
         fold(next + line.substr(start + cut).ltrim().str());
}

std::string FortranForm::match_case(StringRef text, StringRef file) const {
  std::map<std::string, StringRef> spellings;
  bool is_upper = false;
  char sentinel = '!';
  for (const StringRef line : llvm::split(file, '\n')) {
    const auto note = [&](StringRef word) {
      StringRef& known = spellings[word.lower()];
      if (known.empty() || word == word.lower()) known = word;
    };
    ir::for_each_name(code_of(line), note);
    if (!is_directive(line)) continue;
    note(line.split('$').second.take_front(kSentinelLength - 2));
    sentinel = line.ltrim().front();
    is_upper = !code_of(line).empty() && llvm::isUpper(code_of(line).front());
  }
  std::string result = text.str();
  ir::for_each_name(text, [&](StringRef word) {
    if (word != word.lower()) return;
    const auto known = spellings.find(word.str());
    result.replace(word.data() - text.data(), word.size(),
                   known != spellings.end() ? known->second.str()
                   : is_upper               ? word.upper()
                                            : word.str());
  });
  for (const StringRef line : llvm::split(text, '\n')) {
    if (is_fixed && line.starts_with("!$")) result[line.data() - text.data()] = sentinel;
  }
  return result;
}

}  // namespace ferry::report
