#include "checker/project/build_files.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "checker/project/flags.h"

namespace ferry::project {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

struct Line {
  Flags words;
  bool is_conditional = false;
};

std::vector<Line> lines_of(const fs::path& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.string());
  std::vector<Line> lines;
  int depth = 0;
  bool is_continued = false;
  for (StringRef text : llvm::split(buffer ? (*buffer)->getBuffer() : "", '\n')) {
    text = text.split('#').first.trim();
    const StringRef first = text.take_while(llvm::isAlpha);
    if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, first)) ++depth;
    if (first == "endif") --depth;
    if (!is_continued) lines.push_back({{}, depth > 0});
    is_continued = text.consume_back("\\");
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(text, words, " \t\"();");
    for (StringRef word : words) {
      if (!word.starts_with("-") && word.contains("=-")) word = word.split('=').second;
      lines.back().words.emplace_back(word);
    }
  }
  return lines;
}

// Memory is shared only if it is so in every build for a device that the makefile offers.
std::optional<std::string> sharing_in(const std::vector<Line>& lines) {
  static const llvm::Regex offloads(
      "^-(acc($|=gpu)|ta=|mp=gpu|fopenacc|fopenmp-targets|foffload=)");
  static const llvm::Regex host_only("=(multicore|host)$");
  std::optional<std::string> in_every_build;
  for (const Line& line : lines) {
    std::string flag = sharing_flag(line.words);
    // A build for the host is no evidence of what a build for the device would need.
    if (host_only.match(flag)) continue;
    if (!flag.empty() && !line.is_conditional) return flag;
    const bool is_build =
        llvm::any_of(line.words, [](StringRef word) { return offloads.match(word); });
    if (is_build && in_every_build != "") in_every_build = flag;
  }
  return in_every_build;
}

}  // namespace

const BuildFiles::Facts& BuildFiles::facts_in(const fs::path& folder) {
  static const llvm::Regex definition("^-D([[:alnum:]_]+)=([-+.[:alnum:]_]+)$");
  const auto [entry, is_new] = facts_.try_emplace(folder);
  Facts& facts = entry->second;
  if (!is_new) return facts;
  for (const StringRef name : {"GNUmakefile", "makefile", "Makefile", "CMakeLists.txt"}) {
    const std::vector<Line> lines = lines_of(folder / name.str());
    const std::string file = (folder / name.str()).lexically_relative(root_);
    for (const Line& line : lines) {
      llvm::SmallVector<StringRef, 3> groups;
      for (const std::string& word : line.words) {
        if (definition.match(word, &groups))
          facts.macros.try_emplace(groups[1].str(), groups[2].str(), file);
      }
    }
    if (name == "CMakeLists.txt") continue;  // whose flags hang on options
    if (const std::optional<std::string> flag = sharing_in(lines))
      facts.shared_memory_by = flag->empty() ? "" : fmt::format("{} in {}", *flag, file);
  }
  return facts;
}

void BuildFiles::inform(Source& source) {
  std::optional<std::string> shared_memory_by;
  for (fs::path folder = fs::path(source.path).parent_path();; folder = folder.parent_path()) {
    const Facts& facts = facts_in(folder);
    source.spare_macros.insert(facts.macros.begin(), facts.macros.end());
    if (!shared_memory_by) shared_memory_by = facts.shared_memory_by;
    if (folder.native().size() <= root_.native().size()) break;
  }
  source.shared_memory_by = shared_memory_by.value_or("");
}

}  // namespace ferry::project
