// Finds ferry's own files from the running command, so that an installation can be moved.
#pragma once

#include <filesystem>

namespace ferry::command {

inline std::filesystem::path beside_command(const char* relative) {
  return (std::filesystem::canonical("/proc/self/exe").parent_path() / relative).lexically_normal();
}

// Holds what only the command uses, such as the emulated device.
inline std::filesystem::path private_dir() {
  return beside_command(FERRY_PRIVATE_DIR);
}

// Holds ferry.h.
inline std::filesystem::path include_dir() {
  return beside_command(FERRY_INCLUDE_DIR);
}

}  // namespace ferry::command
