#include "checker/project/compile_commands.h"

#include <fmt/format.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

#include "checker/project/project.h"

namespace ferry::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = "compile_commands.json";

Flags words_of(const llvm::json::Object& entry, const fs::path& directory) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  if (const llvm::json::Array* arguments = entry.getArray("arguments")) {
    for (const llvm::json::Value& word : *arguments)
      words.push_back(saver.save(word.getAsString().value_or("")).begin());
  } else {
    llvm::cl::TokenizeGNUCommandLine(entry.getString("command").value_or(""), saver, words);
  }
  // A response file that has gone with its build is left out, like any unknown flag.
  llvm::consumeError(llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine)
                         .setCurrentDir(directory.native())
                         .expandResponseFiles(words));
  return with_absolute_paths({words.begin(), words.end()}, directory);
}

}  // namespace

std::map<std::string, std::vector<Flags>> read_compile_commands(const fs::path& build) {
  const fs::path path = fs::is_directory(build) ? build / kFileName : build;
  const std::string text = read_file(path);
  auto parsed = llvm::json::parse(llvm::StringRef(text).ltrim("\xEF\xBB\xBF"));
  if (!parsed) {
    throw std::runtime_error(
        fmt::format("{} is not valid JSON: {}", path.string(), llvm::toString(parsed.takeError())));
  }
  if (!parsed->getAsArray())
    throw std::runtime_error(path.string() + " does not hold a list of commands");
  std::map<std::string, std::vector<Flags>> commands;
  for (const llvm::json::Value& value : *parsed->getAsArray()) {
    const llvm::json::Object* entry = value.getAsObject();
    if (!entry || !entry->getString("file"))
      throw std::runtime_error(path.string() + " has an entry with no \"file\"");
    const fs::path directory =
        fs::absolute(path).parent_path() / entry->getString("directory").value_or(".").str();
    const std::string file = canonical_path(directory / entry->getString("file")->str());
    commands[file].push_back(words_of(*entry, directory));
  }
  return commands;
}

fs::path find_compile_commands(const fs::path& root) {
  for (const fs::path& path : {root / kFileName, root / "build" / kFileName}) {
    if (fs::is_regular_file(path)) return path;
  }
  return {};
}

}  // namespace ferry::project
