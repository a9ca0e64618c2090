// `ferry run`: runs a GCC-built program on the emulated device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ferry::command {

struct RunOptions {
  std::vector<std::string> command;  // the program and its arguments
  std::optional<uint64_t> memory_bytes;
};

// Returns the program's exit code. Throws if it cannot start, or succeeds without the device.
int run(const RunOptions& options);

}  // namespace ferry::command
