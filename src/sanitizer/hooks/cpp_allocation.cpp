// The same for operator new, in a file that only C++ programs link.
#include "sanitizer/hooks/wrap.h"

// The arguments after the size are an alignment, a std::nothrow, both or neither.
#define FERRY_WRAP_NEW(name)                                          \
  FERRY_WRAP(void*, name, size_t size, size_t second, size_t third) { \
    void* block = __real_##name(size, second, third);                 \
    ferry_allocated_(block, size);                                    \
    return block;                                                     \
  }

FERRY_WRAP_NEW(_Znwm)
FERRY_WRAP_NEW(_Znam)
FERRY_WRAP_NEW(_ZnwmRKSt9nothrow_t)
FERRY_WRAP_NEW(_ZnamRKSt9nothrow_t)
FERRY_WRAP_NEW(_ZnwmSt11align_val_t)
FERRY_WRAP_NEW(_ZnamSt11align_val_t)
