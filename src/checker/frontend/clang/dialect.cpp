#include "checker/frontend/clang/dialect.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/ir/identifiers.h"

namespace ferry::frontend {
namespace {

using llvm::Regex;
using llvm::StringRef;

constexpr StringRef kSpacing = " \t\r\n\\";

struct Clause {
  StringRef name;
  StringRef whole;  // with its brackets
};

// The directive's own words count as clauses too.
std::vector<Clause> clauses_of(StringRef line) {
  std::vector<Clause> clauses;
  while (!(line = line.drop_until(ir::is_in_name)).empty()) {
    const StringRef name = line.take_while(ir::is_in_name);
    StringRef rest = line.substr(name.size());
    if (rest.ltrim(kSpacing).starts_with("(")) {
      int depth = 0;
      rest = rest.drop_until([&](char next) {
                   depth += (next == '(') - (next == ')');
                   return next == ')' && depth == 0;
                 })
                 .substr(1);
    }
    clauses.push_back({name, line.drop_back(rest.size())});
    line = rest;
  }
  return clauses;
}

bool is_about_scheduling(const Clause& clause) {
  return llvm::is_contained(
      {"gang", "worker", "vector", "tile", "num_gangs", "num_workers", "vector_length"},
      clause.name);
}

class Patcher {
 public:
  explicit Patcher(const Complaint& complaint)
      : complaint_(complaint),
        message_(complaint.problem.message),
        line_(complaint.line),
        at_(line_.substr(complaint.column)) {}

  std::vector<Patch> patch() {
    if (message_.starts_with("cannot assign to") && message_.contains("const-qualified") &&
        (message_.contains('*') || message_.contains("data member"))) {
      drop_const();
      return patches_;
    }
    const std::vector<Clause> clauses = clauses_of(line_);
    if (clauses.size() < 2 || clauses[0].name != "pragma") return {};
    if (clauses[1].name != "acc") {
      // Such as `#pragma unroll`, between a directive and its loop.
      if (message_.contains("can only be applied to a 'for' loop")) overwrite(line_);
      return patches_;
    }
    if (is_cache(line_)) {  // a hint, which moves no data
      overwrite(line_);
      return patches_;
    }
    if (message_.starts_with("OpenACC 'routine' construct must have") && clauses.size() > 2) {
      overwrite(clauses[2].name, clauses[2].whole == clauses[2].name ? "FERRY_R" : "FERRY_N");
      return patches_;
    }
    if (message_ == "expected identifier" || message_ == "expected expression") drop_separator();
    for (const Clause& clause : clauses) {
      if (clause.whole.begin() <= at_.data() && at_.data() < clause.whole.end())
        mend(clause, clauses);
    }
    return patches_;
  }

 private:
  // Some C compilers only warn of a write through a `const` pointer. This is its declaration.
  void drop_const() {
    const StringRef before = line_.drop_back(at_.size());
    for (const Clause& word : clauses_of(before.substr(before.find_last_of("(,;{") + 1))) {
      if (word.name == "const") overwrite(word.name);
    }
  }

  void drop_separator() {
    const StringRef before = line_.drop_back(at_.size()).rtrim(kSpacing);
    if (at_.starts_with(";") || at_.starts_with(",")) return overwrite(at_.take_front());
    if (before.ends_with(",")) overwrite(before.take_back());
  }

  void mend(const Clause& clause, const std::vector<Clause>& all) {
    const auto is = [&](std::initializer_list<StringRef> names) {
      return llvm::is_contained(names, clause.name);
    };
    if (is({"shortloop", "unroll", "for", "all"})) return overwrite(clause.whole);
    if (is({"device_type", "dtype"}) && message_.starts_with("invalid value"))
      return overwrite(at_.take_while(llvm::isAlnum), "*");
    if (is({"reduction"}) && at_.starts_with("-")) return overwrite(at_.take_front(), "+");
    if (is({"use_device"})) return disguise_use_device(all);
    if (message_.starts_with("use of undeclared") && is_about_scheduling(clause)) {
      for (const Clause& other : llvm::make_filter_range(all, is_about_scheduling))
        fill_in_sizes(other);
    }
    if (is({"seq"})) {
      for (const Clause& other : all) {
        if (llvm::is_contained({"independent", "auto", "gang", "worker", "vector"}, other.name))
          overwrite(other.whole);
      }
    }
    // These clauses need only know which data is meant, and not how much.
    const bool has_no_extent = is({"present", "no_create", "delete", "deviceptr"});
    if (at_.starts_with("*this") || (has_no_extent && StringRef("*&").contains(at_.front())))
      return overwrite(at_.take_front());
    if (has_no_extent && message_.contains("sub-array")) {
      const StringRef entry = clause.whole.substr(clause.whole.find('[', entry_start(clause)));
      overwrite(entry.take_front(entry.find(']') + 1));
    }
  }

  // A build may give tuning parameters as macros. Their values move no data.
  void fill_in_sizes(const Clause& clause) {
    for (const Clause& word : clauses_of(clause.whole.substr(clause.name.size()))) {
      if (word.whole.upper() == word.name) overwrite(word.name, "1");
    }
  }

  // Where, in the clause, the entry with the error starts.
  std::size_t entry_start(const Clause& clause) const {
    const std::size_t comma = clause.whole.take_front(at_.data() - clause.whole.data()).rfind(',');
    return comma == StringRef::npos ? 0 : comma;
  }

  // Clang takes no member in `use_device`, but does in `no_create`, which moves nothing either.
  void disguise_use_device(const std::vector<Clause>& all) {
    for (const Clause& clause : all) {
      if (clause.name == "host_data") overwrite(clause.name, "data");
      if (clause.name == "if_present") overwrite(clause.name);
      if (clause.name != "use_device") continue;
      overwrite(clause.whole, (" no_create" + clause.whole.substr(clause.name.size())).str());
      patches_.back().is_use_device = true;
    }
  }

  // Fills up with blanks, and keeps the lines as they are.
  void overwrite(StringRef part, std::string text = {}) {
    for (const char byte : part.substr(text.size())) text += kSpacing.contains(byte) ? byte : ' ';
    ir::Span span = complaint_.line_span;
    span.begin += part.data() - line_.data();
    span.end = span.begin + part.size();
    if (span && !part.empty()) patches_.push_back({span, std::move(text)});
  }

  const Complaint& complaint_;
  StringRef message_;
  StringRef line_;
  StringRef at_;
  std::vector<Patch> patches_;
};

}  // namespace

bool is_harmless(StringRef message) {
  static const Regex about_scheduling(
      "argument on '(gang|worker|vector)' clause|^loop with a '[a-z]+' clause may not exist"
      "|^OpenACC clause '(gang|worker|vector|independent|auto)' may not appear on the same"
      "|^OpenACC clause '(num_gangs|num_workers|vector_length)' (cannot combine|requires)"
      "|^OpenACC 'tile' clause size|^inner loops must be tightly nested|in 'cache' directive");
  static const Regex about_form(
      "^OpenACC '[a-z ]*loop' (construct must have (init|a term)|variable must monot)"
      "|^OpenACC '(data|update)' construct must have at least one"
      "|^function static variables are not permitted|^variable captured in declare target region"
      "|of OpenACC 'declare' directive was already referenced");
  return about_scheduling.match(message) || about_form.match(message);
}

std::optional<Patch> skipping_patch(const Complaint& complaint) {
  static const Regex simple("^[[:alpha:]_*][^;{}\"]*(\"[^\"]*\"[^;{}\"]*)*;[[:space:]]*(//.*)?$");
  static const Regex control(
      "(^|[^[:alnum:]_])(if|else|for|while|do|switch|case|default|goto|return|break|continue|throw)"
      "([^[:alnum:]_]|$)");
  const StringRef line = complaint.line;
  const StringRef code = line.trim();
  const ir::Span& error = complaint.problem.span;
  ir::Span span = complaint.line_span;
  span.begin += code.data() - line.data();
  span.end = span.begin + code.size();
  if (!complaint.is_in_function || error.in_macro || !span.contains(error) || code.contains('\n') ||
      !simple.match(code) || control.match(code) || code.count('(') != code.count(')'))
    return std::nullopt;
  return Patch{span, ';' + std::string(code.size() - 1, ' '), false, code.str()};
}

bool is_cache(StringRef pragma) {
  const std::vector<Clause> words = clauses_of(pragma);
  return words.size() > 2 && words[1].name == "acc" && words[2].name == "cache";
}

std::vector<Patch> patches_for(const Complaint& complaint) {
  return Patcher(complaint).patch();
}

}  // namespace ferry::frontend
