// The mixing step of libferry's fingerprints and digests.
#pragma once

#include <cstdint>

namespace ferry {

// The two halves of the full product, combined.
inline uint64_t folded_product(uint64_t a, uint64_t b) {
#ifdef __x86_64__
  // In a loop, GCC 12 passes a 128-bit product through memory, which doubles its cost.
  uint64_t high = 0;
  asm("mulq %2" : "+a"(a), "=d"(high) : "r"(b) : "cc");
  return a ^ high;
#else
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
#endif
}

}  // namespace ferry
