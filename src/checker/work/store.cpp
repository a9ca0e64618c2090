#include "checker/work/store.h"

#include <fmt/format.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

namespace ferry::work {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMostBytes = 1ULL << 30;

std::string digest(llvm::StringRef bytes) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(bytes));
}

}  // namespace

Store::Store(std::string folder) : folder_(std::move(folder)) {
  if (!is_open()) return;
  if (llvm::sys::fs::create_directories(folder_, true, llvm::sys::fs::owner_all)) {
    folder_.clear();
    return;
  }
  llvm::pruneCache(folder_, {.MaxSizeBytes = kMostBytes});
  const fs::path command = "/proc/self/exe";
  build_ = fmt::format("{} {} {}", fs::read_symlink(command).string(), fs::file_size(command),
                       fs::last_write_time(command).time_since_epoch().count());
}

// LLVM prunes the files whose names begin like this.
std::string Store::path_of(std::string_view key) const {
  return fmt::format("{}/llvmcache-{}", folder_, digest(fmt::format("{}\n{}", build_, key)));
}

std::optional<std::string> Store::find(std::string_view key) const {
  if (!is_open()) return std::nullopt;
  const auto buffer = llvm::MemoryBuffer::getFile(path_of(key));
  if (!buffer) return std::nullopt;
  const auto [checksum, bytes] = (*buffer)->getBuffer().split('\n');
  return checksum == digest(bytes) ? std::optional(bytes.str()) : std::nullopt;
}

void Store::keep(std::string_view key, std::string_view bytes) const {
  if (!is_open()) return;
  llvm::consumeError(llvm::writeToOutput(path_of(key), [&](llvm::raw_ostream& stream) {
    stream << digest(bytes) << '\n' << bytes;
    return llvm::Error::success();
  }));
}

}  // namespace ferry::work
