#include "support/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "support/address.h"
#include "support/workers.h"

namespace ferry {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

std::byte* map_huge_pages(size_t bytes) {
  const size_t length = round_up(bytes, getpagesize());
  void* area =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED) return nullptr;
  const size_t skipped = round_up(address_of(area), kHugePage) - address_of(area);
  std::byte* memory = bytes_at(address_of(area) + skipped);
  if (skipped > 0) munmap(area, skipped);
  munmap(memory + length, kHugePage - skipped);
  madvise(memory, length, MADV_HUGEPAGE);
  return memory;
}

std::shared_ptr<void> zeroed_bytes(size_t bytes) {
  const bool is_little = bytes < kHugePage / 2;
  void* memory = is_little ? std::calloc(std::max<size_t>(bytes, 1), 1) : map_huge_pages(bytes);
  if (!memory) throw std::bad_alloc();
  if (is_little) return {memory, std::free};
  // Threads that met at one page would each clear it.
  workers::for_each((bytes + kHugePage - 1) / kHugePage, 1, [&](size_t page) {
    static_cast<volatile char*>(memory)[page * kHugePage] = 0;
  });
  return {memory, [bytes](void* pages) { munmap(pages, bytes); }};
}

}  // namespace ferry
