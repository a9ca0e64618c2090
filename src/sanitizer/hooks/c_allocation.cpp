// The blocks that the program's own code allocates. The shared library sees them freed.
#include "sanitizer/hooks/wrap.h"

namespace {

void* recorded(void* block, size_t size) {
  ferry_allocated_(block, size);
  return block;
}

}  // namespace

FERRY_WRAP(void*, malloc, size_t size) {
  return recorded(__real_malloc(size), size);
}

FERRY_WRAP(void*, calloc, size_t count, size_t each) {
  ferry_host_function_called_("calloc", FERRY_CALLER);
  return recorded(__real_calloc(count, each), count * each);
}

FERRY_WRAP(void*, realloc, void* old, size_t size) {
  return recorded(__real_realloc(old, size), size);
}

FERRY_WRAP(void*, aligned_alloc, size_t alignment, size_t size) {
  ferry_host_function_called_("aligned_alloc", FERRY_CALLER);
  return recorded(__real_aligned_alloc(alignment, size), size);
}

FERRY_WRAP(void*, memalign, size_t alignment, size_t size) {
  return recorded(__real_memalign(alignment, size), size);
}

FERRY_WRAP(int, posix_memalign, void** block, size_t alignment, size_t size) {
  ferry_host_function_called_("posix_memalign", FERRY_CALLER);
  ferry::sanitizer::note_write(block, sizeof *block, FERRY_CALLER);
  const int error = __real_posix_memalign(block, alignment, size);
  if (error == 0) ferry_allocated_(*block, size);
  return error;
}
