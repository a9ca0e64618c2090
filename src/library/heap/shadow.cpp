#include "heap/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <mutex>
#include <utility>

#include "heap/heap.h"
#include "heap/mapped_pages.h"

namespace ferry::heap {

std::atomic<Region*> regions[kRegionCount];
constinit std::atomic<size_t> quick_limit = kLargestSmall + 1;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_unrecorded = false;

namespace {

// No block lies this low. A failed malloc may be recorded at null.
constexpr Address kLowestBlock = 4096;

std::atomic<size_t> largest_size;
std::atomic<bool> missed_a_block;
unsigned watchers = 0;
std::atomic<unsigned> unrecorded_scopes;

std::mutex freed_mutex;
std::vector<Range>* freed = nullptr;  // never destroyed: free is called until the very end

Region* make_region(Address address) {
  const int errno_before = errno;
  void* memory = map_own_pages(sizeof(Region), MAP_NORESERVE);
  if (!memory) return nullptr;
  // A huge page for a few entries would waste memory, and a core dump has no use for any of it.
  madvise(memory, sizeof(Region), MADV_NOHUGEPAGE);
  madvise(memory, sizeof(Region), MADV_DONTDUMP);
  Region* region = nullptr;
  if (regions[address / kRegionSize].compare_exchange_strong(region,
                                                             static_cast<Region*>(memory))) {
    region = static_cast<Region*>(memory);
  } else {
    munmap(memory, sizeof(Region));
  }
  errno = errno_before;
  return region;
}

void record_large(Region& region, Address start, size_t size) {
  const unsigned doublings = std::bit_width(size / kSmallestLarge) - 1;
  const unsigned level = std::min(doublings / 4, kLargeLevels - 1);
  region.large_entry(level, start) = {start, size};
  region.byte(start) = static_cast<uint8_t>(kLargeBlock + level);
  size_t largest = largest_size.load(std::memory_order_relaxed);
  while (size > largest && !largest_size.compare_exchange_weak(largest, size)) {
  }
}

// The last start at or below the address that is near enough for a medium block, or zero.
Address nearest_start(Address address) {
  // Eight bytes are read at a time, and they shadow this much.
  constexpr size_t kStep = 8 * kAlignment;
  uint64_t wanted = ~uint64_t{0} >> (7 - address % kStep / kAlignment) * 8;
  for (Address at = address / kStep * kStep; at + kStep + kSmallestLarge > address; at -= kStep) {
    Region* region = region_of(at);
    const uint64_t bytes = region ? read_slot(&region->byte(at)) & wanted : 0;
    if (bytes != 0) return at + (std::bit_width(bytes) - 1) / 8 * kAlignment;
    wanted = ~uint64_t{0};
  }
  return 0;
}

Range find_large(unsigned level, Address address) {
  const size_t stretch = large_stretch(level);
  const size_t reach = level + 1 < kLargeLevels ? large_stretch(level + 1) : largest_size.load();
  const Address lowest = address > reach ? address - reach : 0;
  for (size_t index = address / stretch + 1; index-- > lowest / stretch;) {
    Region* region = region_of(index * stretch);
    const Address start = region ? region->large_entry(level, index * stretch).start : 0;
    if (start == 0) continue;
    const Range block{start, start + size_at(start)};
    if (block.contains(address)) return block;
  }
  return {};
}

}  // namespace

void* record_any(void* block, size_t size) noexcept {
  if (!block || is_unrecorded) return block;
  const Address start = address_of(block);
  Region* region = region_of(start) ? region_of(start) : make_region(start);
  if (!region) {
    missed_a_block = true;
    return block;
  }
  if (size <= kLargestSmall) {
    region->byte(start) = static_cast<uint8_t>(size + 1);
  } else if (size < kSmallestLarge) {
    region->set_medium(start, size);
  } else {
    record_large(*region, start, size);
  }
  return block;
}

Unrecorded::Unrecorded() : was_unrecorded_(std::exchange(is_unrecorded, true)) {
  ++unrecorded_scopes;
  quick_limit = 0;
}

// Another scope may begin between the count and the store, so the count is read again.
Unrecorded::~Unrecorded() {
  is_unrecorded = was_unrecorded_;
  if (--unrecorded_scopes != 0) return;
  quick_limit = kLargestSmall + 1;
  if (unrecorded_scopes != 0) quick_limit = 0;
}

void report_freed(Range block) {
  const Unrecorded own_memory;
  const std::scoped_lock lock(freed_mutex);
  if (!freed) freed = new std::vector<Range>;
  freed->push_back(block);
}

std::vector<Range> take_freed() {
  const std::scoped_lock lock(freed_mutex);
  return freed ? std::exchange(*freed, {}) : std::vector<Range>{};
}

void add_watcher() {
  ++watchers;
}

bool may_unwatch() {
  return watchers == 1;
}

std::mutex& freed_lock() {
  return freed_mutex;
}

void forget_any(const volatile void* block) noexcept {
  const Address start = address_of(block);
  Region* region = region_of(start);
  if (!region) return;
  if (region->byte(start) & kWatched) report_freed({start, start + size_at(start)});
  region->byte(start) = kNoBlock;
}

bool is_complete() {
  return !missed_a_block;
}

bool may_be_in_heap(Address address) {
  if (address >= kAddressLimit) return false;
  const Address lowest = address - std::min(address, largest_size.load() + kSmallestLarge);
  for (size_t index = lowest / kRegionSize; index <= address / kRegionSize; ++index) {
    if (region_of(index * kRegionSize)) return true;
  }
  return false;
}

Range find(Address address) {
  if (address < kLowestBlock || address >= kAddressLimit) return {};
  if (const Address start = nearest_start(address)) {
    const Range block{start, start + size_at(start)};
    return block.contains(address) ? block : Range{};
  }
  for (unsigned level = 0; level < kLargeLevels; ++level) {
    const Range block = find_large(level, address);
    if (!block.empty()) return block;
  }
  return {};
}

}  // namespace ferry::heap
