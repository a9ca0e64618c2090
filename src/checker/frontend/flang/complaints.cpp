#include "checker/frontend/flang/complaints.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace ferry::frontend::fortran {
namespace {

using llvm::Regex;
using llvm::StringRef;

constexpr std::size_t kLongestQuotation = 40;

StringRef line_at(const ir::Span& place, const SourceText& source) {
  const StringRef text = source.text(place.file);
  return text.substr(text.rfind('\n', place.begin) + 1).split('\n').first.trim();
}

// From the word at which Flang stopped, or the whole line if it got to the end.
StringRef unparsed_text(const ir::Span& place, const SourceText& source) {
  const StringRef line = line_at(place, source);
  const StringRef before = line.take_front(
      std::max<std::ptrdiff_t>(0, source.text(place.file).data() + place.begin - line.data()));
  if (before.size() + 1 >= line.size()) return line;
  return line.substr(before.find_last_of(" \t") + 1);
}

bool is_syntax_error(const ir::Problem& problem) {
  return problem.message.starts_with("expected ");
}

bool is_cuda_fortran(const ir::Problem& problem, const SourceText& source) {
  static const Regex pattern(
      ", *(device|managed|pinned|constant|shared|texture) *(,|::)|attributes *\\(|<<<",
      Regex::IgnoreCase);
  return is_syntax_error(problem) && pattern.match(line_at(problem.span, source));
}

bool follows_from_missing_module(const ir::Problem& problem) {
  static const Regex pattern(
      "^Must be a constant value|not found|forward-referenced|it is implicitly typed$"
      "|procedure with an implicit interface$");
  return !problem.costs_file && missing_module(problem.message).empty() &&
         pattern.match(problem.message);
}

// Flang lists each thing that could have stood there, which for a misspelling says nothing.
bool lists_alternatives(StringRef message) {
  static const Regex pattern("^expected ('[^A-Za-z]+'|end of .*)$");
  return pattern.match(message);
}

}  // namespace

std::string missing_module(StringRef message) {
  if (!message.starts_with("Cannot ")) return {};
  return message.split(" module file for module '").second.split('\'').first.str();
}

void explain(std::vector<ir::Problem>& problems, const SourceText& source) {
  const bool lacks_module = llvm::any_of(problems, [](const ir::Problem& problem) {
    return !missing_module(problem.message).empty();
  });
  std::optional<ir::Problem> cuda;
  for (const ir::Problem& problem : problems) {
    if (is_cuda_fortran(problem, source) && (!cuda || problem.span < cuda->span)) cuda = problem;
  }
  std::erase_if(problems, [&](const ir::Problem& problem) {
    if (source.directive_at(problem.span.file, problem.span.begin)) return false;
    return (cuda && is_syntax_error(problem)) ||
           ((cuda || lacks_module) && follows_from_missing_module(problem));
  });
  if (cuda) problems.push_back({cuda->span, "CUDA Fortran is not read", cuda->costs_file});

  for (ir::Problem& problem : problems) {
    if (const std::string module = missing_module(problem.message); !module.empty()) {
      problem.message =
          fmt::format("the source of module '{}' is missing, or does not parse", module);
    } else if (lists_alternatives(problem.message)) {
      const StringRef text = unparsed_text(problem.span, source);
      problem.message =
          fmt::format("Flang cannot parse '{}{}'", text.take_front(kLongestQuotation).str(),
                      text.size() > kLongestQuotation ? "..." : "");
    }
  }
}

}  // namespace ferry::frontend::fortran
