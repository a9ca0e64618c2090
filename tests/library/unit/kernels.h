// The kernels and directives of the twin test's programs. A queue may be acc_async_sync.
#pragma once

#include <functional>

#include "coherence.h"

namespace ferry::test {

struct Write {
  Field field;
  size_t first;
  size_t stride;  // zero to overwrite all, with the amount as the stamp
  size_t end;
  long amount;
};

void apply(Patch& patch, const Write& write);
void apply_on_device(Patch* patch, const Write& write, int queue);
// Swaps u and v.
void swap_on_device(Patch* patch, int queue);

// On the emulated device a kernel can follow a host pointer, so it tells where it has read.
struct Reading {
  uint64_t checksum;
  const long* address;
};
Reading read(Patch* patch, Field field, size_t length);

void update_directive(std::span<long> section, Side to, int queue);
void enter_data(std::span<long> section);
void exit_data(std::span<long> section, bool copies_out);
void in_data_region(std::span<long> section, const std::function<void()>& body);

}  // namespace ferry::test
