#include "heap/sanitizer.h"

#include <dlfcn.h>

#include <string_view>

#include "heap/shadow.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' own names.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] int __sanitizer_install_malloc_and_free_hooks(
    void (*allocated)(const volatile void*, size_t), void (*freed)(const volatile void*));
[[gnu::weak, gnu::visibility("default")]] const char* __asan_locate_address(
    void* address, char* name, size_t name_size, void** start, size_t* size);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace ferry::heap::sanitizer {
namespace {

void record_allocated(const volatile void* block, size_t size) {
  record_any(bytes_at(address_of(block)), size);
}

[[gnu::constructor]] void install_hooks() {
  if (is_present()) __sanitizer_install_malloc_and_free_hooks(record_allocated, forget_any);
}

}  // namespace

bool is_present() {
  // UBSan's runtime has the function too, but no malloc.
  static const bool has_allocator = __sanitizer_install_malloc_and_free_hooks &&
                                    dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size");
  return has_allocator;
}

Range find_local(Address address) {
  if (!__asan_locate_address) return {};
  void* start = nullptr;
  size_t size = 0;
  char name[1];
  const char* kind = __asan_locate_address(bytes_at(address), name, sizeof name, &start, &size);
  // Beside a variable, it names the nearest one.
  const Range variable{address_of(start), address_of(start) + size};
  return kind == std::string_view("stack") && variable.contains(address) ? variable : Range{};
}

void copy_unchecked(void* to, const void* from, size_t bytes) {
  using Copy = void* (*)(void*, const void*, size_t);
  static const auto copy = reinterpret_cast<Copy>(dlsym(RTLD_NEXT, "memcpy"));
  copy(to, from, bytes);
}

}  // namespace ferry::heap::sanitizer
