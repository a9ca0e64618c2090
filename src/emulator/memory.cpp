#include "emulator/memory.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "emulator/environment.h"

namespace ferry::emulator {
namespace {

// CUDA's alignment. A header of this size holds each allocation's length.
constexpr size_t kAlignment = 256;

// A huge number of any type, so that reading what was never sent spoils the result. A NaN would
// slip through a test such as `error > tolerance`.
constexpr int kUninitialized = 0x55;

std::atomic<size_t> used_bytes;

// libferry and the sanitizers wrap malloc, and must not take device memory for host blocks.
template <typename Function>
Function* from_glibc(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name));
}

const auto glibc_memalign = from_glibc<void*(size_t, size_t)>("memalign");
const auto glibc_free = from_glibc<void(void*)>("free");

}  // namespace

size_t total_memory() {
  static const size_t total = [] {
    const char* limit = std::getenv(kMemoryVariable);
    if (limit) return size_t{std::strtoull(limit, nullptr, 10)};
    return static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  }();
  return total;
}

size_t free_memory() {
  const size_t used = used_bytes;
  return used < total_memory() ? total_memory() - used : 0;
}

void* allocate(size_t bytes) {
  if (bytes > total_memory()) return nullptr;
  const bool fits = used_bytes.fetch_add(bytes) + bytes <= total_memory();
  auto* header =
      fits ? static_cast<char*>(glibc_memalign(kAlignment, kAlignment + bytes)) : nullptr;
  if (!header) {
    used_bytes -= bytes;
    return nullptr;
  }
  std::memcpy(header, &bytes, sizeof bytes);
  return std::memset(header + kAlignment, kUninitialized, bytes);
}

void deallocate(void* address) {
  if (!address) return;
  char* header = static_cast<char*>(address) - kAlignment;
  size_t bytes = 0;
  std::memcpy(&bytes, header, sizeof bytes);
  used_bytes -= bytes;
  glibc_free(header);
}

}  // namespace ferry::emulator
