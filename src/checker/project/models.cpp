#include "checker/project/models.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>
#include <set>

namespace ferry::project {
namespace {

namespace fs = std::filesystem;
using Models = std::set<ir::Model>;

// Reads files, and the headers that they include in quotes.
class Scanner {
 public:
  Models scan(const fs::path& path, const std::vector<fs::path>& include_dirs) {
    const auto [entry, is_new] = known_.try_emplace(path.lexically_normal());
    if (!is_new) return entry->second;
    const auto buffer = llvm::MemoryBuffer::getFile(path.string());
    Models& models = entry->second;
    for (const llvm::StringRef line : llvm::split(buffer ? (*buffer)->getBuffer() : "", '\n')) {
      if (line.contains("acc") && openacc_.match(line)) models.insert(ir::Model::kOpenAcc);
      if (line.contains("target") && openmp_.match(line)) models.insert(ir::Model::kOpenMp);
      llvm::SmallVector<llvm::StringRef, 2> groups;
      if (!line.contains("include") || !include_.match(line, &groups)) continue;
      for (const fs::path& folder :
           llvm::concat<const fs::path>(std::vector{path.parent_path()}, include_dirs)) {
        if (fs::is_regular_file(folder / groups[1].str()))
          models.merge(scan(folder / groups[1].str(), include_dirs));
      }
    }
    return models;
  }

 private:
  llvm::Regex openacc_{
      R"(#[[:blank:]]*pragma[[:blank:]]+acc[[:blank:]\]|_Pragma.*acc |openacc\.h)"};
  llvm::Regex openmp_{R"((#[[:blank:]]*pragma[[:blank:]]+omp|_Pragma.*omp).*target|omp_target_)"};
  llvm::Regex include_{R"re(^[[:blank:]]*#[[:blank:]]*include[[:blank:]]*"([^"]+)")re"};
  std::map<fs::path, Models> known_;
};

std::vector<fs::path> include_dirs(const Source& source) {
  std::vector<fs::path> folders;
  for (std::size_t index = 0; index < source.flags.size(); ++index) {
    const std::string& flag = source.flags[index];
    const bool is_split = flag == "-I" && index + 1 < source.flags.size();
    if (flag.starts_with("-I"))
      folders.push_back(fs::path(source.directory) /
                        (is_split ? source.flags[index + 1] : flag.substr(2)));
  }
  return folders;
}

}  // namespace

std::vector<Source> with_models(const std::vector<Source>& sources) {
  Scanner scanner;
  std::vector<Models> shown;
  Models all;
  for (const Source& source : sources) {
    shown.push_back(scanner.scan(source.path, include_dirs(source)));
    all.insert(shown.back().begin(), shown.back().end());
  }
  // Directives can still come from macros, or from headers that were not found.
  if (all.empty()) all = {ir::Model::kOpenAcc, ir::Model::kOpenMp};
  std::vector<Source> result;
  for (const auto& [source, models] : llvm::zip(sources, shown)) {
    for (const ir::Model model : models.empty() ? all : models)
      result.emplace_back(source).model = model;
  }
  return result;
}

}  // namespace ferry::project
