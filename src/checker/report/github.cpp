// The outcome as workflow commands, which GitHub Actions shows beside the code.
#include <fmt/format.h>
#include <fmt/ostream.h>

#include "checker/report/catalogue.h"
#include "checker/report/formats.h"

namespace ferry::report {
namespace {

constexpr std::string_view kSpecialInMessages = "%\r\n";
constexpr std::string_view kSpecialInProperties = "%\r\n:,";

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char byte : as_utf8(text)) {
    const bool is_plain = special.find(byte) == std::string_view::npos;
    result += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return result;
}

void annotate(std::ostream& out, std::string_view level, std::string_view title, const Note& note,
              const Sources& sources) {
  fmt::print(out, "::{} ", level);
  const ir::Span& span = note.span;
  if (span)
    fmt::print(out, "file={},", escaped(sources.display_path(span.file), kSpecialInProperties));
  if (!is_whole_file(span)) {
    const Position begin = sources.position(span.file, span.begin);
    const Position end = sources.position(span.file, span.end);
    fmt::print(out, "line={},endLine={},", begin.line, end.line);
    if (begin.line == end.line) fmt::print(out, "col={},endColumn={},", begin.column, end.column);
  }
  fmt::print(out, "title={}::{}\n", title, escaped(note.message, kSpecialInMessages));
}

}  // namespace

void write_github(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  for (const Finding& finding : outcome.findings) {
    std::string story = finding.message;
    for (const Note& note : finding.notes)
      story += "\n" + (note.span ? place(note.span, sources) + ": " : "") + note.message;
    if (finding.fix)
      story += (finding.fix->is_certain ? "\nfix: " : "\nunsafe fix: ") + finding.fix->summary;
    annotate(out, find_rule(finding.rule).severity(), finding.rule, {finding.span, story}, sources);
  }
  for (const Note& note : outcome.unchecked())
    annotate(out, "notice", "not checked", note, sources);
  for (const Note& note : outcome.approximations()) annotate(out, "notice", "ferry", note, sources);
  for (const std::string& assumption : outcome.assumptions)
    annotate(out, "notice", "ferry", {{}, assumption}, sources);
  fmt::print(out, "ferry: {}; {}\n", outcome.tally(), outcome.coverage());
}

}  // namespace ferry::report
