// The program's threads, for the sake of pointers into their stacks and their thread-local data.
#pragma once

#include <vector>

#include "support/address.h"

namespace ferry::heap {

struct Thread {
  Address handle = 0;  // its thread-local data lies at fixed distances from this
  Range stack;         // without that data; for the first thread, all that it may grow to
};

std::vector<Thread> live_threads();

// Has take_freed report the thread's stack and data when it ends.
void watch_thread(Address handle);

}  // namespace ferry::heap
