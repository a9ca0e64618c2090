// The C library's allocator. What is freed may still be mapped, or be device memory.
#include <cstdlib>

#include "sanitizer/base/lock.h"
#include "sanitizer/checks/lifetimes.h"
#include "sanitizer/hooks/interface.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/memory/heap.h"
#include "sanitizer/runtimes/process.h"

using namespace ferry;
using namespace ferry::sanitizer;

FERRY_INTERPOSE void* malloc(size_t size) noexcept {
  if (size == 0 || size != device_bytes_expected) return FERRY_NEXT(malloc)(size);
  device_bytes_expected = 0;
  return bytes_at(Directive::current()->allocate(size));
}

FERRY_INTERPOSE void free(void* block) noexcept {
  if (!block) return;
  if (is_started && !Lock::is_held()) {
    if (is_freeing_device_memory && is_on_device(address_of(block))) {
      if (Directive* directive = Directive::current()) directive->deallocate(address_of(block));
      return;
    }
    if (!check_freed(address_of(block), FERRY_CALLER)) return;
  }
  FERRY_NEXT(free)(block);
}

FERRY_INTERPOSE void* realloc(void* block, size_t size) noexcept {
  if (!block || !is_started || Lock::is_held()) return FERRY_NEXT(realloc)(block, size);
  size_t old_size = 0;
  {
    const Lock lock;
    if (const auto* entry = the<Heap>().at(address_of(block))) old_size = entry->range.size();
  }
  if (check_freed(address_of(block), FERRY_CALLER) || old_size == 0)
    return FERRY_NEXT(realloc)(block, size);
  void* moved = malloc(size);
  return moved ? std::memcpy(moved, block, std::min(size, old_size)) : nullptr;
}
