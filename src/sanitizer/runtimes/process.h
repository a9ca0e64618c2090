// The sanitizer's place in the process: it comes first among the libraries, and passes calls on.
#pragma once

#include "sanitizer/checks/directive.h"
#include "sanitizer/runtimes/ending.h"

// For a function that stands in for another library's.
#define FERRY_INTERPOSE extern "C" [[gnu::visibility("default")]]

// The function of this name in the libraries that follow.
#define FERRY_NEXT(name)                                                         \
  [] {                                                                           \
    static const auto next =                                                     \
        reinterpret_cast<decltype(&(name))>(ferry::sanitizer::find_next(#name)); \
    return next;                                                                 \
  }()

namespace ferry::sanitizer {

// Ends the program if there is none.
void* find_next(const char* name);

// A call that the runtime, libferry or a kernel makes is part of what is already being followed.
bool is_inner_call();

// The libraries that are loaded first allocate and start threads before it is set.
inline bool is_started = false;

// Orders the host after all deferred work, unless it is a kernel that waits.
void wait_for_all_work();

// LLVM's runtime takes device memory from malloc. While these are set, it gets the arena's.
inline thread_local size_t device_bytes_expected = 0;
inline thread_local bool is_freeing_device_memory = false;

// Set while libferry works, whose threads copy too.
inline std::atomic<bool> is_libferry_at_work = false;

void load_emulated_device();

}  // namespace ferry::sanitizer
