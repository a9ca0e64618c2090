#include "checker/frontend/cache.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <sstream>

#include "checker/project/fortran_sources.h"

namespace ferry::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostBytes = 1ULL << 30;

std::string seal(llvm::StringRef contents) {
  return fmt::format("{:016x}", digest_of(contents));
}

std::uint64_t current_digest(const std::string& path, const Options& options) {
  if (!options.edited_files.empty()) {
    const auto edited = options.edited_files.find(project::canonical_path(path));
    if (edited != options.edited_files.end()) return digest_of(edited->second);
  }
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? digest_of((*buffer)->getBuffer()) : kAbsent;
}

}  // namespace

FilesRead fortran_inputs(const project::Source& source, const Options& options) {
  FilesRead files;
  if (options.cache_dir.empty()) return files;
  project::Source part = source;
  for (const std::string& path :
       llvm::concat<const std::string>(llvm::ArrayRef(source.path), source.needs)) {
    part.path = path;
    for (const fs::path& file : project::outline_of(part).files)
      files[file] = current_digest(file, options);
  }
  return files;
}

Cache::Cache(const Options& options) : options_(options) {
  if (options.cache_dir.empty()) return;
  llvm::sys::fs::create_directories(options.cache_dir, true, llvm::sys::fs::owner_all);
  llvm::pruneCache(options.cache_dir, {.MaxSizeBytes = kMostBytes});
  const fs::path command = fs::canonical("/proc/self/exe");
  surroundings_ = fmt::format("{} {} {}", command.string(), fs::file_size(command),
                              fs::last_write_time(command).time_since_epoch().count());
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    surroundings_ += '\0' + llvm::sys::Process::GetEnv(variable).value_or("");
}

// LLVM prunes the files whose names begin like this.
std::string Cache::entry_path(const project::Source& source) const {
  return fmt::format("{}/llvmcache-{}", options_.cache_dir,
                     seal(surroundings_ + project::identity(source)));
}

bool Cache::is_unchanged(const std::string& path, std::uint64_t digest) {
  if (digest == kAbsent || digest == kUnopened)
    return llvm::sys::fs::exists(path) == (digest == kUnopened);
  const auto [known, is_new] = digests_.try_emplace(path, kAbsent);
  if (is_new) known->second = current_digest(path, options_);
  return known->second == digest;
}

std::optional<ir::Unit> Cache::find(const project::Source& source) {
  if (options_.cache_dir.empty()) return std::nullopt;
  const auto buffer = llvm::MemoryBuffer::getFile(entry_path(source));
  if (!buffer) return std::nullopt;
  const auto [checksum, contents] = (*buffer)->getBuffer().split('\n');
  if (checksum != seal(contents)) return std::nullopt;
  std::istringstream stream(contents.str());
  FilesRead files;
  std::string unit;
  cereal::BinaryInputArchive{stream}(files, unit);
  if (!llvm::all_of(files, [&](const auto& file) { return is_unchanged(file.first, file.second); }))
    return std::nullopt;
  return ir::deserialize(unit);
}

void Cache::store(const project::Source& source, const FilesRead& files,
                  const std::string& unit) const {
  if (options_.cache_dir.empty() || files.empty()) return;
  std::ostringstream contents;
  cereal::BinaryOutputArchive{contents}(files, unit);
  llvm::consumeError(llvm::writeToOutput(entry_path(source), [&](llvm::raw_ostream& stream) {
    stream << seal(contents.view()) << '\n' << contents.view();
    return llvm::Error::success();
  }));
}

}  // namespace ferry::frontend
