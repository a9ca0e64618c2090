// The malloc family, as the program sees it: each call goes to the next allocator, and is recorded.
#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "heap/heap.h"
#include "heap/next.h"

namespace ferry::heap {
namespace {

constexpr char kMalloc[] = "malloc";
constexpr char kCalloc[] = "calloc";
constexpr char kRealloc[] = "realloc";
constexpr char kMemalign[] = "memalign";
constexpr char kPosixMemalign[] = "posix_memalign";
constexpr char kFree[] = "free";

using NextMalloc = Next<kMalloc, void*(size_t)>;
using NextCalloc = Next<kCalloc, void*(size_t, size_t)>;
using NextRealloc = Next<kRealloc, void*(void*, size_t)>;
using NextMemalign = Next<kMemalign, void*(size_t, size_t)>;
using NextPosixMemalign = Next<kPosixMemalign, int(void**, size_t, size_t)>;
using NextFree = Next<kFree, void(void*)>;

// Some allocators pack tiny blocks closer together than the shadow can tell apart.
size_t padded(size_t size) {
  return std::max(size, kAlignment);
}

void* malloc_padded(size_t size) noexcept {
  return NextMalloc::call(padded(size));
}

// malloc is called most, so it pads only for an allocator that does not, as glibc does.
void* choose_malloc(size_t size) noexcept;
constinit std::atomic<NextMalloc::Function> chosen_malloc = choose_malloc;

void* choose_malloc(size_t size) noexcept {
  chosen_malloc = malloc_padded;  // meanwhile: tcmalloc allocates when it is first asked for a size
  void* probe = NextMalloc::call(1);
  const bool pads_itself = malloc_usable_size(probe) >= kAlignment;
  NextFree::call(probe);
  if (pads_itself) chosen_malloc = NextMalloc::find();
  return malloc_padded(size);
}

void* allocate_aligned(size_t alignment, size_t size) {
  return record_any(NextMemalign::call(std::max(alignment, kAlignment), padded(size)), size);
}

void* reallocate(void* old_block, size_t size) {
  const Address old_start = address_of(old_block);
  Region* region = old_block ? region_of(old_start) : nullptr;
  if (!region) return record_any(NextRealloc::call(old_block, padded(size)), size);

  // Once the block has moved, another thread may own its address. So it is forgotten beforehand,
  // and its byte is put back if it stays as it was.
  const Range old_extent{old_start, old_start + size_at(old_start)};
  const uint8_t old_byte = std::exchange(region->byte(old_start), kNoBlock);
  void* block = NextRealloc::call(old_block, size == 0 ? 0 : padded(size));
  const bool failed = !block && size != 0;
  if (failed || (block == old_block && size == old_extent.size())) {
    region->byte(old_start) = old_byte;
    return block;
  }
  if (old_byte & kWatched) report_freed(old_extent);
  return record_any(block, size);
}

thread_local bool keeps_freed_memory = false;
NextFree::Function real_free = nullptr;

[[gnu::noinline]] void free_watched(void* block) noexcept {
  forget_any(block);
  NextFree::call(block);
}

void free_unless_kept(void* block) noexcept {
  if (!keeps_freed_memory) real_free(block);
}

}  // namespace

bool is_tracking() {
  // Through dlsym, to get the functions that the program gets.
  const auto program_malloc = reinterpret_cast<NextMalloc::Function>(dlsym(RTLD_DEFAULT, kMalloc));
  const auto program_free = reinterpret_cast<NextFree::Function>(dlsym(RTLD_DEFAULT, kFree));
  const Recorded as_the_programs;
  void* probe = program_malloc(kAlignment);
  const bool tracked = !find(address_of(probe)).empty();
  program_free(probe);
  return tracked;
}

size_t room_for_a_block() {
  // glibc's smallest block has 24 bytes to use, with a header of 8 on either side.
  constexpr size_t kSmallestInGlibc = 24;
  static const size_t room = [] {
    void* probe = std::malloc(1);
    const bool is_glibc = malloc_usable_size(probe) == kSmallestInGlibc;
    std::free(probe);
    return is_glibc ? kSmallestInGlibc + 2 * sizeof(size_t) : kAlignment;
  }();
  return room;
}

// Swapping the function keeps the test of the flag off free's usual path.
KeepFreedMemory::KeepFreedMemory() {
  if (!real_free) real_free = NextFree::find();
  keeps_freed_memory = true;
  NextFree::function = free_unless_kept;
}

KeepFreedMemory::~KeepFreedMemory() {
  NextFree::function = real_free;
  keeps_freed_memory = false;
}

}  // namespace ferry::heap

using namespace ferry::heap;

#pragma GCC visibility push(default)
extern "C" {

// The usual path of each of these two then lies in one cache line.
[[gnu::aligned(64)]] void* malloc(size_t size) noexcept {
  return record(chosen_malloc.load(std::memory_order_relaxed)(size), size);
}

[[gnu::aligned(64)]] void free(void* block) noexcept {
  if (!forget_unless_watched(block)) [[unlikely]]
    return free_watched(block);
  NextFree::call(block);
}

void* calloc(size_t count, size_t each) noexcept {
  size_t size = 0;
  if (__builtin_mul_overflow(count, each, &size)) return NextCalloc::call(count, each);
  return record(NextCalloc::call(1, padded(size)), size);
}

// glibc's reallocarray calls this.
void* realloc(void* block, size_t size) noexcept {
  return reallocate(block, size);
}

void* memalign(size_t alignment, size_t size) noexcept {
  return allocate_aligned(alignment, size);
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return allocate_aligned(alignment, size);
}

int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  const int error = NextPosixMemalign::call(block, alignment, padded(size));
  if (error == 0) record_any(*block, size);
  return error;
}

void* valloc(size_t size) noexcept {
  return allocate_aligned(getpagesize(), size);
}

void* pvalloc(size_t size) noexcept {
  return allocate_aligned(getpagesize(), std::max(size, ferry::round_up(size, getpagesize())));
}

}  // extern "C"
#pragma GCC visibility pop
