#include "sanitizer/base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace ferry::sanitizer::pages {

Range reserve(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot reserve address space; `ulimit -v` must be unlimited, and "
                            "vm.overcommit_memory not 2");
  }
  // Huge pages would fill the gaps, and a core dump would take hours to step over them.
  madvise(start, bytes, MADV_NOHUGEPAGE);
  madvise(start, bytes, MADV_DONTDUMP);
  return {address_of(start), address_of(start) + bytes};
}

void clear(Range range) {
  constexpr size_t kLeastToGiveBack = 16 * kSize;
  if (range.size() < kLeastToGiveBack) {
    std::memset(bytes_at(range.start), 0, range.size());
    return;
  }
  const Range whole{round_up(range.start, kSize), range.end / kSize * kSize};
  clear({range.start, whole.start});
  madvise(bytes_at(whole.start), whole.size(), MADV_DONTNEED);
  clear({whole.end, range.end});
}

// Where a plain read would crash, a system call returns an error.
bool are_readable(Range range) {
  static const int sink = memfd_create("ferry-probe", MFD_CLOEXEC);
  if (range.empty()) return false;
  for (Address byte = range.start; byte < range.end; byte = round_up(byte + 1, kSize)) {
    if (pwrite(sink, bytes_at(byte), 1, 0) < 0 && errno == EFAULT) return false;
  }
  return true;
}

}  // namespace ferry::sanitizer::pages
