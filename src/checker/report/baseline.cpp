#include "checker/report/baseline.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

namespace ferry::report {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;
using llvm::StringRef;

constexpr int kFormatVersion = 1;

struct Entry {
  std::string rule;
  std::string file;  // relative to the baseline
  std::string fingerprint;
  std::string neighbours;  // tells apart findings on lines that are alike
  std::string message;     // for people only
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
bool fromJSON(const json::Value& value, Entry& entry, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("rule", entry.rule) && mapper.map("file", entry.file) &&
         mapper.map("fingerprint", entry.fingerprint) && mapper.map("context", entry.neighbours) &&
         mapper.mapOptional("message", entry.message);
}

std::string digest(std::string text) {
  std::erase_if(text, llvm::isSpace);
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

// The lines of code before and after.
std::string neighbours(const ir::Span& span, const Sources& sources) {
  const StringRef text = sources.text(span.file);
  const Position position = sources.position(span.file, span.begin);
  const StringRef before = text.take_front(position.line_begin).rtrim();
  const StringRef after = text.substr(position.line_begin + position.line_text.size()).ltrim();
  return digest((before.rsplit('\n').second + after.split('\n').first).str());
}

Entry entry_for(const Finding& finding, const std::string& path, const Sources& sources) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  return {finding.rule,
          as_utf8(fs::path(sources.path(finding.span.file)).lexically_proximate(folder).string()),
          fingerprint(finding, sources), neighbours(finding.span, sources),
          as_utf8(finding.message)};
}

std::vector<Entry> read_entries(const std::string& path) {
  const auto refuse = [&](const std::string& reason) {
    return std::runtime_error(fmt::format("cannot use the baseline '{}': {}", path, reason));
  };
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) throw refuse(buffer.getError().message() + "; --write-baseline makes one");
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) throw refuse(llvm::toString(value.takeError()));
  json::Path::Root root;
  json::ObjectMapper mapper(*value, root);
  int version = 0;
  std::vector<Entry> entries;
  if (!mapper || !mapper.map("version", version)) throw refuse(llvm::toString(root.getError()));
  if (version != kFormatVersion)
    throw refuse(fmt::format("it has version {}, and ferry reads {}", version, kFormatVersion));
  if (!mapper.map("findings", entries)) throw refuse(llvm::toString(root.getError()));
  return entries;
}

// Whether this check would have made the entry's finding, if it were still there.
bool was_looked_for(const Entry& entry, const std::string& path, const RuleSet& rules,
                    const Outcome& outcome) {
  const fs::path file = fs::weakly_canonical(fs::absolute(path).parent_path() / entry.file);
  return !fs::exists(file) ||
         (rules.contains(entry.rule) && outcome.wholly_checked.contains(ir::id_of(file.native())));
}

// Takes out the findings that have an entry, and those entries.
std::size_t match(std::vector<Finding>& findings, std::vector<Entry>& entries,
                  const std::string& path, const Sources& sources) {
  std::map<std::pair<std::string, std::string>, std::vector<Entry>> unclaimed;
  for (Entry& entry : std::exchange(entries, {}))
    unclaimed[{entry.file, entry.fingerprint}].push_back(entry);
  std::size_t matched = 0;
  // An entry hides one finding: the one with the same neighbours, if there is one.
  for (const bool needs_neighbours : {true, false}) {
    matched += std::erase_if(findings, [&](const Finding& finding) {
      const Entry entry = entry_for(finding, path, sources);
      std::vector<Entry>& known = unclaimed[{entry.file, entry.fingerprint}];
      const auto found = needs_neighbours
                             ? std::ranges::find(known, entry.neighbours, &Entry::neighbours)
                             : known.begin();
      if (found == known.end()) return false;
      known.erase(found);
      return true;
    });
  }
  for (const auto& [key, left] : unclaimed) llvm::append_range(entries, left);
  return matched;
}

// Those of an earlier baseline about which this check has nothing to say.
std::vector<Entry> entries_to_keep(const std::string& path, const RuleSet& rules,
                                   const Outcome& outcome, const Sources& sources) {
  if (!fs::is_regular_file(path) || fs::is_empty(path)) return {};
  std::vector<Entry> entries = read_entries(path);
  std::vector<Finding> findings = outcome.findings;
  match(findings, entries, path, sources);
  std::erase_if(entries,
                [&](const Entry& entry) { return was_looked_for(entry, path, rules, outcome); });
  return entries;
}

}  // namespace

std::string fingerprint(const Finding& finding, const Sources& sources) {
  const ir::Span& span = finding.span;
  return digest(fmt::format("{}|{}|{}|{}", finding.rule, finding.function,
                            sources.position(span.file, span.begin).line_text, sources.text(span)));
}

std::string baseline_text(const std::string& path, const RuleSet& rules, const Outcome& outcome,
                          const Sources& sources) {
  std::vector<Entry> recorded = entries_to_keep(path, rules, outcome, sources);
  for (const Finding& finding : outcome.findings)
    recorded.push_back(entry_for(finding, path, sources));
  std::ranges::stable_sort(recorded, {}, &Entry::file);
  json::Array entries;
  for (const Entry& entry : recorded) {
    entries.push_back(json::Object{{"rule", entry.rule},
                                   {"file", entry.file},
                                   {"fingerprint", entry.fingerprint},
                                   {"context", entry.neighbours},
                                   {"message", entry.message}});
  }
  const json::Value all =
      json::Object{{"version", kFormatVersion}, {"findings", std::move(entries)}};
  return llvm::formatv("{0:2}\n", all);
}

void apply_baseline(const std::string& path, const RuleSet& rules, Outcome& outcome,
                    const Sources& sources) {
  std::vector<Entry> entries = read_entries(path);
  outcome.in_baseline += match(outcome.findings, entries, path, sources);
  const std::size_t spent = llvm::count_if(
      entries, [&](const Entry& entry) { return was_looked_for(entry, path, rules, outcome); });
  if (spent == 0) return;
  outcome.assumptions.push_back(
      fmt::format("the baseline has {} gone; --write-baseline renews it",
                  counted(spent, "finding that is", "findings that are")));
}

}  // namespace ferry::report
