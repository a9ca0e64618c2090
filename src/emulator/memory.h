// The emulated device's own memory.
#pragma once

#include <cstddef>

namespace ferry::emulator {

size_t total_memory();
size_t free_memory();

// Returns null when the device is full.
void* allocate(size_t bytes);
void deallocate(void* address);

}  // namespace ferry::emulator
