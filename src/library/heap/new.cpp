// `new` and `delete` on top of our malloc. The standard library's would serve, but jemalloc and
// tcmalloc bring their own, which call no malloc. As the standard asks, each form goes through the
// plainest one, which a program may have replaced.
#include <cstdlib>
#include <new>

namespace {

template <typename Allocate>
void* allocate_or_throw(Allocate allocate) {
  while (true) {
    if (void* block = allocate()) return block;
    const std::new_handler make_room = std::get_new_handler();
    if (!make_room) throw std::bad_alloc();
    make_room();
  }
}

template <typename Allocate>
void* null_on_failure(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

}  // namespace

using std::align_val_t;
using std::nothrow_t;

#pragma GCC visibility push(default)

void* operator new(size_t size) {
  return allocate_or_throw([=] { return std::malloc(size); });
}

void* operator new(size_t size, align_val_t alignment) {
  return allocate_or_throw(
      [=] { return std::aligned_alloc(static_cast<size_t>(alignment), size); });
}

void* operator new[](size_t size) {
  return operator new(size);
}

void* operator new[](size_t size, align_val_t alignment) {
  return operator new(size, alignment);
}

void* operator new(size_t size, const nothrow_t&) noexcept {
  return null_on_failure([=] { return operator new(size); });
}

void* operator new[](size_t size, const nothrow_t&) noexcept {
  return null_on_failure([=] { return operator new[](size); });
}

void* operator new(size_t size, align_val_t alignment, const nothrow_t&) noexcept {
  return null_on_failure([=] { return operator new(size, alignment); });
}

void* operator new[](size_t size, align_val_t alignment, const nothrow_t&) noexcept {
  return null_on_failure([=] { return operator new[](size, alignment); });
}

void operator delete(void* block) noexcept {
  std::free(block);
}

void operator delete(void* block, align_val_t) noexcept {
  std::free(block);
}

void operator delete[](void* block) noexcept {
  operator delete(block);
}

void operator delete[](void* block, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}

void operator delete(void* block, size_t) noexcept {
  operator delete(block);
}

void operator delete[](void* block, size_t) noexcept {
  operator delete[](block);
}

void operator delete(void* block, size_t, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}

void operator delete[](void* block, size_t, align_val_t alignment) noexcept {
  operator delete[](block, alignment);
}

void operator delete(void* block, const nothrow_t&) noexcept {
  operator delete(block);
}

void operator delete[](void* block, const nothrow_t&) noexcept {
  operator delete[](block);
}

void operator delete(void* block, align_val_t alignment, const nothrow_t&) noexcept {
  operator delete(block, alignment);
}

void operator delete[](void* block, align_val_t alignment, const nothrow_t&) noexcept {
  operator delete[](block, alignment);
}

#pragma GCC visibility pop
