// The functions that -fsanitize=thread makes a program call, but for those of atomics.
#include <cstring>

#include "sanitizer/hooks/fast_path.h"

using namespace ferry;
using namespace ferry::sanitizer;

static bool is_aligned(const void* address) {
  return address_of(address) % kBytesPerShadowByte == 0;
}

#define FERRY_ACCESS_HOOKS(size)                                \
  [[gnu::aligned(64)]] void __tsan_read##size(void* address) {  \
    FERRY_CHECK(address, size, Use::kRead);                     \
  }                                                             \
  [[gnu::aligned(64)]] void __tsan_write##size(void* address) { \
    FERRY_CHECK(address, size, Use::kWrite);                    \
  }                                                             \
  void __tsan_unaligned_read##size(void* address) {             \
    if (is_aligned(address))                                    \
      FERRY_CHECK(address, size, Use::kRead);                   \
    else                                                        \
      note_read(address, size, FERRY_CALLER);                   \
  }                                                             \
  void __tsan_unaligned_write##size(void* address) {            \
    if (is_aligned(address))                                    \
      FERRY_CHECK(address, size, Use::kWrite);                  \
    else                                                        \
      note_write(address, size, FERRY_CALLER);                  \
  }

// NOLINTBEGIN(bugprone-reserved-identifier): the compilers' names.
extern "C" {

FERRY_ACCESS_HOOKS(1)
FERRY_ACCESS_HOOKS(2)
FERRY_ACCESS_HOOKS(4)
FERRY_ACCESS_HOOKS(8)
FERRY_ACCESS_HOOKS(16)

[[gnu::weak, gnu::visibility("hidden")]] extern const char ferry_device_code_;

void __tsan_init() {
  ferry_module_loaded_(reinterpret_cast<Address>(&__tsan_init), &ferry_device_code_ != nullptr);
}

void __tsan_read_range(void* address, size_t size) {
  note_read(address, size, FERRY_CALLER);
}

void __tsan_write_range(void* address, size_t size) {
  note_write(address, size, FERRY_CALLER);
}

void __tsan_vptr_read(void* slot) {
  FERRY_CHECK(slot, 8, Use::kRead);
}

void __tsan_vptr_update(void* slot, void* /*table*/) {
  FERRY_CHECK(slot, 8, Use::kWrite);
}

void __tsan_func_entry(void* /*caller*/) {
  if (address_of(__builtin_dwarf_cfa()) < ferry_view_.deepest_stack) [[unlikely]]
    ferry_stack_is_deep_(FERRY_CALLER);
}

// The program keeps frame pointers, so this function's saved one is the top of its caller's frame.
void __tsan_func_exit() {
  const Address frame = *static_cast<Address*>(__builtin_frame_address(0));
  const Address watched = ferry_view_.watched_stack;
  if (watched != 0 && frame > watched) [[unlikely]]
    ferry_frame_ends_(frame, FERRY_CALLER);
}

void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
}
// NOLINTEND(bugprone-reserved-identifier)
