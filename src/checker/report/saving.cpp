#include "checker/report/saving.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace ferry::report {
namespace {

using Clock = std::chrono::system_clock;

[[noreturn]] void fail(const Revision& revision, std::error_code error = llvm::errnoAsErrorCode()) {
  throw std::runtime_error(fmt::format("cannot write '{}': {}", revision.name, error.message()));
}

class OpenFile {
 public:
  explicit OpenFile(const Revision& revision)
      : revision_(revision), descriptor_(open(revision.path.c_str(), O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0) fail(revision);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  // A parser may have read it before we did, so its time counts as well as its text.
  bool was_saved_since(Clock::time_point read_at) const {
    llvm::sys::fs::file_status status;
    if (const std::error_code error = llvm::sys::fs::status(descriptor_, status))
      fail(revision_, error);
    const auto saved_at = status.getLastModificationTime();
    return read_at < saved_at && saved_at <= Clock::now();
  }

  bool has_old_text() const {
    const auto text = llvm::MemoryBuffer::getOpenFile(descriptor_, revision_.path, -1, false,
                                                      /*IsVolatile=*/true);
    if (!text) fail(revision_, text.getError());
    return (*text)->getBuffer() == revision_.old_text;
  }

  // Not every file system can reserve room.
  void reserve() const {
    const auto size = static_cast<off_t>(revision_.new_text.size());
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && revision_.new_text.size() > limit.rlim_cur)
      fail(revision_, std::make_error_code(std::errc::file_too_large));
    if (fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT))
      fail(revision_);
  }

  void revise() const {
    const std::error_code error = write(revision_.new_text);
    if (!error) return;
    if (write(revision_.old_text))
      throw std::runtime_error(
          fmt::format("'{}' is only partly written: {}", revision_.name, error.message()));
    fail(revision_, error);
  }

 private:
  std::error_code write(const std::string& text) const {
    llvm::raw_fd_ostream out(descriptor_, /*shouldClose=*/false, /*unbuffered=*/true);
    out.seek(0);
    out << text;
    const std::error_code error = out.error();
    out.clear_error();
    return error ? error : llvm::sys::fs::resize_file(descriptor_, text.size());
  }

  const Revision& revision_;
  int descriptor_;
};

[[noreturn]] void refuse(const Revision& revision, bool has_written_others) {
  throw std::runtime_error(
      fmt::format("'{}' was saved while it was being checked, so {}; run again", revision.name,
                  has_written_others ? "it was left alone" : "no file was changed"));
}

}  // namespace

void save_all(const std::vector<Revision>& revisions, Clock::time_point read_at) {
  for (const Revision& revision : revisions) {
    const OpenFile file(revision);
    if (file.was_saved_since(read_at) || !file.has_old_text()) refuse(revision, false);
  }
  for (const Revision& revision : revisions) OpenFile(revision).reserve();

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const llvm::scope_exit take_signals([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  for (const Revision& revision : revisions) {
    const OpenFile file(revision);
    if (!file.has_old_text()) refuse(revision, &revision != &revisions.front());
    file.revise();
  }
}

}  // namespace ferry::report
