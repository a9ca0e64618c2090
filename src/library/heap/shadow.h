// Where each live heap block starts, and its exact size, kept beside the heap rather than in it.
//
// Blocks start at multiples of 16, and each such address has one byte here. Threads never share a
// byte, so malloc and free take no lock and no atomic instruction. A small block's byte holds its
// size. A larger block's byte names a table with one entry for each stretch of the heap that is
// too short for two such blocks to start in. Only the byte says that a block lives, so free has
// nothing else to clear.
#pragma once

#include <atomic>

#include "support/address.h"

namespace ferry::heap {

inline constexpr size_t kAlignment = 16;
inline constexpr size_t kLargestSmall = 112;
inline constexpr size_t kMediumStretch = 128;
inline constexpr size_t kSmallestLarge = 2048;

// A large block of level k has at least large_stretch(k) bytes.
inline constexpr unsigned kLargeLevels = 5;
constexpr size_t large_stretch(unsigned level) {
  return kSmallestLarge << 4 * level;
}

// The values of a byte. From 1 to kLargestSmall + 1, it is one more than the size.
inline constexpr uint8_t kNoBlock = 0;
inline constexpr uint8_t kMediumBlock = kLargestSmall + 2;
inline constexpr uint8_t kLargeBlock = kMediumBlock + 1;  // plus the level
inline constexpr uint8_t kWatched = 0x80;                 // a flag: report it when it is freed

struct LargeEntry {
  Address start;
  size_t size;
};

// Shadows one region of the address space. It is reserved whole, and only used parts take memory.
inline constexpr size_t kRegionSize = size_t{1} << 30;
struct Region {
  uint8_t bytes[kRegionSize / kAlignment];
  uint16_t medium_sizes[kRegionSize / kMediumStretch];
  LargeEntry large[kLargeLevels][kRegionSize / kSmallestLarge];

  uint8_t& byte(Address start) { return bytes[start % kRegionSize / kAlignment]; }
  uint16_t& medium_size(Address start) {
    return medium_sizes[start % kRegionSize / kMediumStretch];
  }
  void set_medium(Address start, size_t size) {
    medium_size(start) = static_cast<uint16_t>(size);
    byte(start) = kMediumBlock;
  }
  LargeEntry& large_entry(unsigned level, Address start) {
    return large[level][start % kRegionSize / large_stretch(level)];
  }
};

inline constexpr size_t kRegionCount = kAddressLimit / kRegionSize;
extern std::atomic<Region*> regions[kRegionCount];

// Null where no block has ever started. The address is below kAddressLimit.
inline Region* region_of(Address address) {
  return regions[address / kRegionSize].load(std::memory_order_acquire);
}

// The size of the block that starts here, or zero. An empty block counts as one byte.
inline size_t size_at(Address start) {
  Region* region = region_of(start);
  if (!region) return 0;
  const unsigned code = region->byte(start) & ~kWatched;
  if (code < kMediumBlock) return code > 1 ? code - 1 : code;
  if (code == kMediumBlock) return region->medium_size(start);
  return region->large_entry(code - kLargeBlock, start).size;
}

// The same for a caller that has the block's byte at hand.
inline size_t size_from(uint8_t byte, Address start) {
  const size_t small = (byte & ~kWatched) - 1;
  return small - 1 < kLargestSmall ? small : size_at(start);
}

// Takes any block, null too. Returns the block.
void* record_any(void* block, size_t size) noexcept;

// Takes any block, and reports it if it is watched.
void forget_any(const volatile void* block) noexcept;

void report_freed(Range block);

// Blocks below this size take the quickest path. It is zero while any thread is unrecorded.
[[gnu::visibility("hidden")]] extern std::atomic<size_t> quick_limit;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local bool is_unrecorded;

// The two functions below are most of the cost of tracking. Their usual paths take no jump.

inline void* record(void* block, size_t size) {
  const Address start = address_of(block);
  Region* region = region_of(start);
  if (!region) [[unlikely]]
    return record_any(block, size);
  if (size < quick_limit.load(std::memory_order_relaxed)) [[likely]] {
    region->byte(start) = static_cast<uint8_t>(size + 1);
    return block;
  }
  const bool is_medium = size > kLargestSmall && size < kSmallestLarge;
  if (!is_medium || is_unrecorded) return record_any(block, size);
  region->set_medium(start, size);
  return block;
}

inline bool forget_unless_watched(void* block) {
  const Address start = address_of(block);
  if (Region* region = region_of(start)) [[likely]] {
    if (region->byte(start) & kWatched) return false;
    region->byte(start) = kNoBlock;
  }
  return true;
}

}  // namespace ferry::heap
