// The outcome as one HTML file that loads nothing and runs no script.
#include "checker/report/html/page.h"

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "checker/report/catalogue.h"
#include "checker/report/formats.h"

namespace ferry::report {
namespace html {
namespace {

constexpr std::string_view kStyle =
#include "report_style.inc"
    ;

std::string unchecked_section(Page& page) {
  std::string items;
  for (const std::string& assumption : page.outcome.assumptions)
    items += fmt::format("<li>{}</li>\n", escaped(assumption));
  for (const Note& note : llvm::concat<const Note>(
           page.outcome.unchecked(), page.outcome.approximations(), page.outcome.left_out()))
    items += fmt::format("<li>{} {}</li>\n", page.link(note.span), escaped(note.message));
  if (items.empty()) items = "<li>Everything was checked.</li>";
  return fmt::format("<h2 id='unchecked'>Not checked</h2>\n<ul class='card'>{}</ul>\n", items);
}

std::string listing(Page& page, ir::Id file) {
  std::map<std::size_t, std::string> remarks;
  std::size_t number = 0;
  for (const Finding& finding : page.outcome.findings) {
    ++number;
    if (finding.span.file != file) continue;
    remarks[page.sources.position(file, finding.span.begin).line] +=
        fmt::format("<a class='remark {}' href='#finding-{}'>{}</a>",
                    find_rule(finding.rule).severity(), number, escaped(finding.message));
  }
  std::string rows;
  std::size_t line = 0;
  const llvm::StringRef text = page.sources.text(file);
  for (const llvm::StringRef code :
       llvm::split(text.substr(page.sources.position(file, 0).line_begin).rtrim(), '\n')) {
    ++line;
    rows += fmt::format("<tr id='{}'><th>{}<td>{}{}</td>\n", page.anchor(file, line), line,
                        escaped(code.rtrim('\r')), remarks.contains(line) ? remarks[line] : "");
  }
  return fmt::format(
      "<details class='card'><summary>{}</summary><table class='code'>{}</table></details>\n",
      escaped(page.sources.display_path(file)), rows);
}

std::string sources_section(Page& page) {
  std::map<std::string, ir::Id> files;
  for (const auto& [file, number] : page.linked_files()) files[page.sources.path(file)] = file;
  std::string section = "<h2 id='sources'>Sources</h2>\n";
  for (const auto& [path, file] : files) section += listing(page, file);
  return section;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(as_utf8(text), stream);
  return result;
}

std::string Page::anchor(ir::Id file, std::size_t line) {
  const std::size_t number = file_numbers_.emplace(file, file_numbers_.size()).first->second;
  return fmt::format("f{}-{}", number, line);
}

std::string Page::link(const ir::Span& span) {
  if (!span) return {};
  const std::size_t line = sources.position(span.file, span.begin).line;
  return fmt::format("<a class='place' href='#{}'>{}:{}</a>", anchor(span.file, line),
                     escaped(sources.display_path(span.file)), line);
}

std::string Page::marked_line(const ir::Span& span) const {
  const Position position = sources.position(span.file, span.begin);
  const llvm::StringRef line = position.line_text;
  const std::size_t begin = position.column - 1;
  const std::size_t end = begin + span.end - span.begin;
  return fmt::format("{}<mark>{}</mark>{}", escaped(line.take_front(begin)),
                     escaped(line.slice(begin, end)), escaped(line.substr(end)));
}

}  // namespace html

void write_html(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  html::Page page(outcome, sources);
  fmt::print(out, R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>ferry: {0}</title>
<style>{2}</style>
<header>
<h1>ferry check <span>{0}</span></h1>
<p>{1}</p>
<nav><a href="#findings">Findings</a> <a href="#timelines">Timelines</a>
<a href="#unchecked">Not checked</a> <a href="#sources">Sources</a></nav>
</header>
<main>
)",
             outcome.tally(), outcome.coverage(), html::kStyle);
  // The listings come last, since the other sections say which are needed.
  for (const auto section : {html::findings_section, html::timelines_section,
                             html::unchecked_section, html::sources_section})
    out << section(page);
  out << "</main>\n</html>\n";
}

}  // namespace ferry::report
