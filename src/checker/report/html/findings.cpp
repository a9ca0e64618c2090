// Each finding in its source, with its notes at their lines and its fix as a diff.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "checker/report/catalogue.h"
#include "checker/report/html/page.h"

namespace ferry::report::html {
namespace {

using llvm::StringRef;

constexpr int kLinesAround = 2;

struct Line {
  std::string code;
  std::string remarks;
};

// Lines by their number.
using Excerpt = std::map<std::size_t, Line>;

void add_remark(const Page& page, Excerpt& excerpt, const Note& note, std::string_view style) {
  const ir::Id file = note.span.file;
  const Position position = page.sources.position(file, note.span.begin);
  const StringRef text = page.sources.text(file);
  Position before = position;
  Position after = position;
  for (int distance = 0; distance < kLinesAround; ++distance) {
    if (before.line > 1) before = page.sources.position(file, before.line_begin - 1);
    const std::size_t line_end = text.find('\n', after.line_begin);
    if (line_end < text.size() - 1) after = page.sources.position(file, line_end + 1);
    for (const Position& near : {before, after})
      excerpt.try_emplace(near.line, escaped(near.line_text));
  }
  Line& line = excerpt[position.line];
  if (line.remarks.empty()) line.code = page.marked_line(note.span);
  line.remarks += fmt::format("<span class='remark {}'>{}</span>", style, escaped(note.message));
}

std::string table(Page& page, ir::Id file, const Excerpt& excerpt) {
  std::string rows;
  std::size_t expected = excerpt.begin()->first;
  for (const auto& [number, line] : excerpt) {
    if (number != expected) rows += "<tr class='gap'><th>⋮<td>\n";
    rows += fmt::format("<tr><th><a href='#{}'>{}</a><td>{}{}</td>\n", page.anchor(file, number),
                        number, line.code, line.remarks);
    expected = number + 1;
  }
  return fmt::format("<table class='code'><caption>{}</caption>\n{}</table>\n",
                     escaped(page.sources.display_path(file)), rows);
}

std::string story(Page& page, const Finding& finding) {
  std::map<ir::Id, Excerpt> excerpts;
  std::vector<ir::Id> files{finding.span.file};
  add_remark(page, excerpts[finding.span.file], {finding.span, finding.message},
             find_rule(finding.rule).severity());
  std::string advice;
  std::size_t number = 0;
  for (const Note& note : finding.notes) {
    if (!note.span) {
      advice += fmt::format("<p>{}</p>\n", escaped(note.message));
      continue;
    }
    if (!excerpts.contains(note.span.file)) files.push_back(note.span.file);
    const std::string step = fmt::format("{}. {}", ++number, StringRef(note.message).ltrim().str());
    add_remark(page, excerpts[note.span.file], {note.span, step}, "note");
  }
  std::string tables;
  for (const ir::Id file : files) tables += table(page, file, excerpts[file]);
  return tables + advice;
}

std::string described(Page& page, const Fix& fix) {
  std::string rows;
  for (const Edit& edit : page.sources.edits_of(fix)) {
    const ir::Span& span = edit.span;
    const Position begin = page.sources.position(span.file, span.begin);
    const Position end = page.sources.position(span.file, span.end);
    const bool ends_line = end.column == 1 && (edit.text.empty() || edit.text.ends_with('\n'));
    rows +=
        fmt::format("<tr><th><a href='#{}'>{}</a><td>{}<del>{}</del><ins>{}</ins>{}</td>\n",
                    page.anchor(span.file, begin.line), begin.line,
                    escaped(begin.line_text.substr(0, begin.column - 1)),
                    escaped(page.sources.text(span)), escaped(StringRef(edit.text).rtrim("\r\n")),
                    ends_line ? "" : escaped(StringRef(end.line_text).substr(end.column - 1)));
  }
  return fmt::format("<p class='fix'><b>{}</b> {}</p>\n<table class='code'>{}</table>\n",
                     fix.is_certain ? "Fix" : "Unsafe fix", escaped(fix.summary), rows);
}

std::string card(Page& page, const Finding& finding, std::size_t number) {
  const Rule& rule = find_rule(finding.rule);
  std::string timelines;
  for (const auto& [index, timeline] : llvm::enumerate(page.outcome.timelines)) {
    if (shows(timeline, finding))
      timelines += fmt::format(" <a href='#timeline-{}'>Timeline of <code>{}</code></a>", index + 1,
                               escaped(timeline.name));
  }
  const std::string link = page.link(finding.span);
  const std::string excerpts = story(page, finding);
  return fmt::format(R"(<article class='card finding {severity}' id='finding-{number}'>
<h3><span class='badge'>{severity}</span> {message}</h3>
<p class='about'>{link} <code>{rule}</code> {summary}{timelines}</p>
{excerpts}{fix}</article>
)",
                     fmt::arg("severity", rule.severity()), fmt::arg("number", number),
                     fmt::arg("message", escaped(finding.message)), fmt::arg("link", link),
                     fmt::arg("rule", rule.name), fmt::arg("summary", escaped(rule.summary())),
                     fmt::arg("timelines", timelines), fmt::arg("excerpts", excerpts),
                     fmt::arg("fix", finding.fix ? described(page, *finding.fix) : ""));
}

}  // namespace

std::string findings_section(Page& page) {
  std::string section = "<h2 id='findings'>Findings</h2>\n";
  if (page.outcome.findings.empty()) return section + "<p class='card'>There are none.</p>\n";
  std::string index;
  std::string cards;
  std::size_t number = 0;
  for (const Finding& finding : page.outcome.findings) {
    cards += card(page, finding, ++number);
    index += fmt::format(
        "<tr class='{0}'><td><span class='badge'>{0}</span><td><a href='#finding-{1}'>{2}</a>"
        "<td><code>{3}</code><td>{4}\n",
        find_rule(finding.rule).severity(), number, escaped(finding.message), finding.rule,
        page.link(finding.span));
  }
  if (number > 1) section += fmt::format("<table class='card index'>{}</table>\n", index);
  return section + cards;
}

}  // namespace ferry::report::html
