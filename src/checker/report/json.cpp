// The outcome as JSON, for scripts. docs/output.md gives the form.
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_os_ostream.h>

#include "checker/report/catalogue.h"
#include "checker/report/formats.h"

namespace ferry::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr int kFormatVersion = 1;

Object located(const ir::Span& span, const Sources& sources) {
  if (!span) return {};
  Object object{{"file", as_utf8(sources.display_path(span.file))}};
  if (is_whole_file(span)) return object;
  const Position begin = sources.position(span.file, span.begin);
  const Position end = sources.position(span.file, span.end);
  object["line"] = begin.line;
  object["column"] = begin.column;
  object["end_line"] = end.line;
  object["end_column"] = end.column;
  return object;
}

Array described(const std::vector<Note>& notes, const Sources& sources) {
  Array list;
  for (const Note& note : notes) {
    Object object = located(note.span, sources);
    object["message"] = as_utf8(llvm::StringRef(note.message).ltrim());
    list.push_back(std::move(object));
  }
  return list;
}

Value described(const Fix& fix, const Sources& sources) {
  Array edits;
  for (const Edit& edit : sources.edits_of(fix)) {
    edits.push_back(Object{{"file", as_utf8(sources.display_path(edit.span.file))},
                           {"offset", edit.span.begin},
                           {"length", edit.span.end - edit.span.begin},
                           {"text", as_utf8(edit.text)}});
  }
  return Object{
      {"summary", as_utf8(fix.summary)}, {"safe", fix.is_certain}, {"edits", std::move(edits)}};
}

Value described(const Finding& finding, const Sources& sources) {
  Object object = located(finding.span, sources);
  object["rule"] = finding.rule;
  object["severity"] = std::string(find_rule(finding.rule).severity());
  object["message"] = as_utf8(finding.message);
  object["notes"] = described(finding.notes, sources);
  object["fix"] = finding.fix ? described(*finding.fix, sources) : nullptr;
  return object;
}

Value described(const Loss& loss, const Sources& sources) {
  Array objects;
  for (const std::string& name : loss.objects) objects.push_back(as_utf8(name));
  Object object = located(loss.span, sources);
  object["kind"] = loss.kind;
  object["message"] = as_utf8(loss.message());
  object["gap"] = loss.is_gap;
  object["objects"] = std::move(objects);
  object["accesses"] = loss.accesses.size();
  return object;
}

}  // namespace

void write_json(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  Array findings;
  for (const Finding& finding : outcome.findings) findings.push_back(described(finding, sources));
  Array losses;
  for (const Loss& loss : outcome.losses) losses.push_back(described(loss, sources));
  Array assumptions;
  for (const std::string& assumption : outcome.assumptions)
    assumptions.push_back(as_utf8(assumption));
  const Value all = Object{{"version", kFormatVersion},
                           {"findings", std::move(findings)},
                           {"not_checked", described(outcome.unchecked(), sources)},
                           {"losses", std::move(losses)},
                           {"left_out", described(outcome.left_out(), sources)},
                           {"assumptions", std::move(assumptions)},
                           {"summary", Object{{"complete", outcome.is_complete()},
                                              {"errors", outcome.count("error")},
                                              {"warnings", outcome.count("warning")},
                                              {"suppressed", outcome.suppressed},
                                              {"in_baseline", outcome.in_baseline},
                                              {"files", outcome.files},
                                              {"directives", outcome.directives.size()},
                                              {"directives_checked", outcome.analysed_directives()},
                                              {"accesses", outcome.accesses},
                                              {"accesses_judged", outcome.accesses_judged}}}};
  llvm::raw_os_ostream(out) << llvm::formatv("{0:2}\n", all);
}

}  // namespace ferry::report
