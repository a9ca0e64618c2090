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
         mapper.map("fingerprint", entry.fingerprint) && mapper.map("neighbours", entry.neighbours);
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

}  // namespace

std::string fingerprint(const Finding& finding, const Sources& sources) {
  const ir::Span& span = finding.span;
  return digest(fmt::format("{}|{}|{}", finding.rule,
                            sources.position(span.file, span.begin).line_text, sources.text(span)));
}

std::string baseline_text(const std::string& path, const Outcome& outcome, const Sources& sources) {
  json::Array entries;
  for (const Finding& finding : outcome.findings) {
    const Entry entry = entry_for(finding, path, sources);
    entries.push_back(json::Object{{"rule", entry.rule},
                                   {"file", entry.file},
                                   {"fingerprint", entry.fingerprint},
                                   {"neighbours", entry.neighbours},
                                   {"message", entry.message}});
  }
  const json::Value all =
      json::Object{{"version", kFormatVersion}, {"findings", std::move(entries)}};
  return llvm::formatv("{0:2}\n", all);
}

void apply_baseline(const std::string& path, Outcome& outcome, const Sources& sources) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> unclaimed;
  for (const Entry& entry : read_entries(path))
    unclaimed[{entry.file, entry.fingerprint}].push_back(entry.neighbours);
  // An entry hides one finding: the one with the same neighbours, if there is one.
  for (const bool needs_neighbours : {true, false}) {
    outcome.in_baseline += std::erase_if(outcome.findings, [&](const Finding& finding) {
      const Entry entry = entry_for(finding, path, sources);
      std::vector<std::string>& known = unclaimed[{entry.file, entry.fingerprint}];
      const auto match = needs_neighbours ? llvm::find(known, entry.neighbours) : known.begin();
      if (match == known.end()) return false;
      known.erase(match);
      return true;
    });
  }
}

}  // namespace ferry::report
