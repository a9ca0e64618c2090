// The outcome as SARIF 2.1.0, for code scanning services and editors.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_os_ostream.h>

#include <filesystem>

#include "checker/report/baseline.h"
#include "checker/report/catalogue.h"
#include "checker/report/formats.h"

namespace ferry::report {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr const char* kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char* kRootId = "SRCROOT";

Value one(Value element) {
  Array list;
  list.push_back(std::move(element));
  return list;
}

std::string as_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path) {
    const bool is_plain = llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte);
    uri += is_plain ? std::string(1, byte) : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return uri;
}

Value text(std::string_view words) {
  return Object{{"text", as_utf8(llvm::StringRef(words).ltrim())}};
}

Value artifact(ir::Id file, const Sources& sources) {
  const std::string path = sources.display_path(file);
  Object object{{"uri", as_uri(path)}};
  if (!path.starts_with('/')) object["uriBaseId"] = kRootId;
  return object;
}

std::size_t utf16_column(const Position& position) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(as_utf8(position.line_text.substr(0, position.column - 1)), units);
  return units.size() + 1;
}

Value region(const ir::Span& span, const Sources& sources) {
  const Position begin = sources.position(span.file, span.begin);
  const Position end = sources.position(span.file, span.end);
  return Object{{"startLine", begin.line},
                {"startColumn", utf16_column(begin)},
                {"endLine", end.line},
                {"endColumn", utf16_column(end)}};
}

Object location(const ir::Span& span, const Sources& sources) {
  if (!span) return {};
  Object physical{{"artifactLocation", artifact(span.file, sources)}};
  if (!is_whole_file(span)) physical["region"] = region(span, sources);
  return Object{{"physicalLocation", std::move(physical)}};
}

Value location(const Note& note, const Sources& sources) {
  Object object = location(note.span, sources);
  object["message"] = text(note.message);
  return object;
}

// The notes tell how the mistake comes about, and it ends at the finding.
Value code_flow(const Finding& finding, const Sources& sources) {
  Array steps;
  for (const Note& note : finding.notes) {
    if (note.span) steps.push_back(Object{{"location", location(note, sources)}});
  }
  steps.push_back(Object{{"location", location(Note{finding.span, finding.message}, sources)},
                         {"importance", "essential"}});
  return Object{{"threadFlows", one(Object{{"locations", std::move(steps)}})}};
}

Value described(const Fix& fix, const Sources& sources) {
  std::map<ir::Id, Array> replacements;
  for (const Edit& edit : sources.edits_of(fix)) {
    replacements[edit.span.file].push_back(
        Object{{"deletedRegion", region(edit.span, sources)},
               {"insertedContent", Object{{"text", as_utf8(edit.text)}}}});
  }
  Array changes;
  for (auto& [file, list] : replacements) {
    changes.push_back(
        Object{{"artifactLocation", artifact(file, sources)}, {"replacements", std::move(list)}});
  }
  return Object{{"description", text(fix.summary)},
                {"artifactChanges", std::move(changes)},
                {"properties", Object{{"safe", fix.is_certain}}}};
}

Value result(const Finding& finding, const Sources& sources) {
  const Rule& rule = find_rule(finding.rule);
  std::string message = finding.message;
  for (const Note& note : finding.notes) {
    if (!note.span) message += "; " + note.message;
  }
  Object object{{"ruleId", finding.rule},
                {"ruleIndex", &rule - catalogue().data()},
                {"level", std::string(rule.severity())},
                {"message", text(message)},
                {"locations", one(location(finding.span, sources))},
                {"codeFlows", one(code_flow(finding, sources))},
                {"partialFingerprints", Object{{"ferryCode/v1", fingerprint(finding, sources)}}}};
  if (finding.fix) object["fixes"] = one(described(*finding.fix, sources));
  return object;
}

Value driver() {
  Array rules;
  for (const Rule& rule : catalogue()) {
    const std::string page(rule.page);
    rules.push_back(Object{{"id", std::string(rule.name)},
                           {"shortDescription", text(rule.summary())},
                           {"help", Object{{"text", page}, {"markdown", page}}},
                           {"defaultConfiguration", Object{{"level", std::string(rule.severity())},
                                                           {"enabled", rule.is_on_by_default()}}},
                           {"properties", Object{{"tags", Array(rule.codee_ids())}}}});
  }
  return Object{{"name", "ferry"}, {"version", FERRY_VERSION}, {"rules", std::move(rules)}};
}

Value invocation(const Outcome& outcome, const Sources& sources) {
  Array notifications;
  for (const Note& note : outcome.unchecked()) {
    notifications.push_back(Object{{"level", "warning"},
                                   {"message", text("not checked: " + note.message)},
                                   {"locations", one(location(note.span, sources))}});
  }
  for (const Note& note : llvm::concat<Note>(outcome.left_out(), outcome.approximations())) {
    notifications.push_back(Object{{"level", "note"},
                                   {"message", text(note.message)},
                                   {"locations", one(location(note.span, sources))}});
  }
  for (const std::string& assumption : outcome.assumptions)
    notifications.push_back(Object{{"level", "note"}, {"message", text(assumption)}});
  return Object{{"executionSuccessful", outcome.is_complete()},
                {"properties", Object{{"accesses", outcome.accesses},
                                      {"accessesJudged", outcome.accesses_judged}}},
                {"toolExecutionNotifications", std::move(notifications)}};
}

}  // namespace

void write_sarif(std::ostream& out, const Outcome& outcome, const Sources& sources) {
  Array results;
  for (const Finding& finding : outcome.findings) results.push_back(result(finding, sources));
  const std::string root = as_uri((std::filesystem::current_path() / "").string());
  const Value log =
      Object{{"$schema", kSchema},
             {"version", "2.1.0"},
             {"runs", one(Object{{"tool", Object{{"driver", driver()}}},
                                 {"columnKind", "utf16CodeUnits"},
                                 {"originalUriBaseIds", Object{{kRootId, Object{{"uri", root}}}}},
                                 {"invocations", one(invocation(outcome, sources))},
                                 {"results", std::move(results)}})}};
  llvm::raw_os_ostream(out) << llvm::formatv("{0:2}\n", log);
}

}  // namespace ferry::report
