// The linker's --wrap sends the program's calls of `name` to __wrap_name, and __real_name to the
// library. The build lists the names that the hooks wrap.
#pragma once

#include "sanitizer/hooks/interface.h"

// Declares the real function, and begins the definition of its wrapper. The linker renames a shared
// library's references too while it checks them, and so refuses a wrapper that is hidden.
#define FERRY_WRAP(Result, name, ...)                                          \
  extern "C" [[gnu::visibility("default")]] Result __real_##name(__VA_ARGS__); \
  extern "C" [[gnu::visibility("protected")]] Result __wrap_##name(__VA_ARGS__)
