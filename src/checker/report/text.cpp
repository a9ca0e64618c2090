#include "checker/report/text.h"

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "checker/report/catalogue.h"

namespace ferry::report {
namespace {

constexpr std::size_t kLongestLineShown = 400;
constexpr std::size_t kProblemsShownPerFile = 5;

std::string place(const ir::Span& span, const Sources& sources) {
  if (span.begin == 0 && span.end == 0) return sources.display_path(span.file);
  const Position position = sources.position(span.file, span.begin);
  return fmt::format("{}:{}:{}", sources.display_path(span.file), position.line, position.column);
}

std::string printable(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

void print_excerpt(std::ostream& out, const ir::Span& span, const Sources& sources) {
  const Position position = sources.position(span.file, span.begin);
  const std::string_view line = position.line_text;
  if (line.size() > kLongestLineShown || position.column > line.size()) return;
  std::string margin;
  for (const char byte : printable(line.substr(0, position.column - 1))) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) margin += byte == '\t' ? '\t' : ' ';
  }
  const std::size_t length =
      std::clamp<std::size_t>(span.end - span.begin, 1, line.size() - position.column + 1);
  fmt::print(out, "{:5} | {}\n      | {}^{}\n", position.line, printable(line), margin,
             std::string(length - 1, '~'));
}

void print_problems(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  std::map<ir::Id, std::size_t> shown;
  for (const ir::Problem& problem : outcome.problems) {
    const std::size_t number = ++shown[problem.span.file];
    if (number <= kProblemsShownPerFile) {
      fmt::print(out, "{}: not checked: {}\n", place(problem.span, sources),
                 printable(problem.message));
      if (problem.message.ends_with("file not found"))
        out << "note: give its folder after two dashes, as in -- -Iinclude, or use -p BUILD\n";
    } else if (number == kProblemsShownPerFile + 1) {
      fmt::print(out, "{}: not checked: there are more errors\n",
                 sources.display_path(problem.span.file));
    }
  }
}

void print_skipped(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> lines;
  for (const ir::Coverage& directive : outcome.directives) {
    if (directive.skipped_because.empty()) continue;
    const std::size_t line = sources.position(directive.span.file, directive.span.begin).line;
    lines[{sources.display_path(directive.span.file), directive.skipped_because}].push_back(
        std::to_string(line));
  }
  for (const auto& [key, numbers] : lines) {
    fmt::print(out, "{}: skipped the {} {}: {}\n", key.first,
               numbers.size() == 1 ? "directive on line" : "directives on lines",
               llvm::join(numbers, ", "), key.second);
  }
}

std::string tally(const Outcome& outcome) {
  const std::size_t errors = llvm::count_if(outcome.findings, [](const Finding& finding) {
    return find_rule(finding.rule).severity() == "error";
  });
  const std::size_t warnings = outcome.findings.size() - errors;
  std::vector<std::string> parts;
  if (errors > 0) parts.push_back(counted(errors, "error"));
  if (warnings > 0) parts.push_back(counted(warnings, "warning"));
  if (!parts.empty()) return llvm::join(parts, " and ");
  return outcome.is_complete() ? "no findings" : "no findings in what could be checked";
}

}  // namespace

bool Outcome::is_complete() const {
  return problems.empty() && llvm::all_of(directives, [](const ir::Coverage& directive) {
           return directive.skipped_because.empty() || directive.is_dead;
         });
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

void print_findings(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  for (const Finding& finding : outcome.findings) {
    fmt::print(out, "{}: {}: {} [{}]\n", place(finding.span, sources),
               find_rule(finding.rule).severity(), printable(finding.message), finding.rule);
    print_excerpt(out, finding.span, sources);
    for (const Note& note : finding.notes) {
      fmt::print(out, "{}note: {}\n", note.span ? place(note.span, sources) + ": " : "",
                 printable(note.message));
    }
    if (finding.fix)
      fmt::print(out, "{}: {}\n", finding.fix->is_certain ? "fix" : "unsafe fix",
                 printable(finding.fix->summary));
    out << '\n';
  }
}

void print_summary(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  print_problems(out, outcome, sources);
  print_skipped(out, outcome, sources);
  const std::size_t analysed = llvm::count_if(
      outcome.directives,
      [](const ir::Coverage& directive) { return directive.skipped_because.empty(); });
  fmt::print(out, "ferry: {}; analysed {} of {} in {}\n", tally(outcome), analysed,
             counted(outcome.directives.size(), "directive"), counted(outcome.files, "file"));
}

}  // namespace ferry::report
