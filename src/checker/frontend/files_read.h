// What one parse has seen of the file system.
#pragma once

#include <llvm/Support/xxhash.h>

#include <cstdint>
#include <map>
#include <string>

namespace ferry::frontend {

// From an absolute path to a digest of its bytes, or to one of the two values below.
using FilesRead = std::map<std::string, std::uint64_t>;

inline constexpr std::uint64_t kAbsent = 0;
inline constexpr std::uint64_t kUnopened = 1;  // it is there, and its bytes did not matter

inline std::uint64_t digest_of(llvm::StringRef bytes) {
  return llvm::xxh3_64bits(bytes);
}

}  // namespace ferry::frontend
