// One line on a terminal that says how far a long run has come.
#pragma once

#include <fmt/format.h>
#include <llvm/Support/Process.h>

#include <chrono>

namespace ferry::driver {

class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (has_shown_) fmt::print(stderr, "{}", kClearLine);
  }

  void show(std::string_view work, std::size_t done, std::size_t all) {
    if (!is_wanted_ || std::chrono::steady_clock::now() < began_ + kPatience) return;
    fmt::print(stderr, "{}ferry: {} {} of {}", kClearLine, work, done, all);
    has_shown_ = true;
  }

 private:
  static constexpr std::string_view kClearLine = "\r\x1b[K";
  static constexpr std::chrono::milliseconds kPatience{500};

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool is_wanted_ = llvm::sys::Process::StandardErrHasColors();
  bool has_shown_ = false;
};

}  // namespace ferry::driver
