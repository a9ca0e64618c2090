#include "sanitizer/memory/arena.h"

#include <bit>
#include <span>

#include "sanitizer/base/pages.h"
#include "sanitizer/memory/shadow.h"

namespace ferry::sanitizer {
namespace {

constexpr size_t kArenaSize = size_t{1} << 43;
constexpr size_t kAlignment = 256;  // CUDA's

// A processor may take addresses that are equal modulo this for one, and stall.
constexpr size_t kAliasingPeriod = 4096;
constexpr size_t kStaggerStep = 5 * kAlignment;  // odd, so that it visits every aligned offset

// So many freed slots of a size stay unused, so that a dangling pointer leads to nothing.
constexpr size_t kQuarantine = 16;

}  // namespace

void Arena::reserve() {
  extent_ = pages::reserve(kArenaSize);
}

Address Arena::allocate(size_t bytes, size_t margin, const Site* site, bool is_programs) {
  if (bytes > kArenaSize) return 0;
  bytes = std::max<size_t>(bytes, 1);
  margin = round_up(std::max(margin, bytes), kAlignment) + stagger(bytes);
  const Range slot = take_slot(bytes + 2 * margin);
  if (slot.empty()) return 0;
  const Address start = slot.start + margin;
  blocks_.insert({start, start + bytes}, {slot, site, is_programs});
  if (is_programs) {
    std::memset(bytes_at(start), std::to_integer<int>(kPoison), bytes);
    used_bytes_ += bytes;
  }
  return start;
}

void Arena::release(Address start) {
  const Entry* block = blocks_.at(start);
  if (!block) return;
  const Range slot = block->value.slot;
  if (block->value.is_programs) used_bytes_ -= block->range.size();
  pages::clear(block->range);
  shadow::fill(block->range, State::kUnset);
  free_slots_[std::countr_zero(slot.size())].push_back(slot.start);
  blocks_.erase(block->range);
}

size_t Arena::stagger(size_t bytes) {
  if (bytes < kAliasingPeriod) return 0;
  last_stagger_ = (last_stagger_ + kStaggerStep) % kAliasingPeriod;
  return last_stagger_;
}

const Arena::Entry* Arena::block_near(Address address) const {
  for (const Entry* block : {blocks_.from(address), blocks_.before(address)}) {
    if (block && block->value.slot.contains(address)) return block;
  }
  return nullptr;
}

Range Arena::take_slot(size_t least) {
  const size_t size = std::bit_ceil(least);
  std::deque<Address>& free = free_slots_[std::countr_zero(size)];
  const bool has_room = size <= extent_.end - next_;
  Address start = next_;
  if (free.size() > (has_room ? kQuarantine : 0)) {
    start = free.front();
    free.pop_front();
  } else if (has_room) {
    next_ += size;
  } else {
    return {};
  }
  return {start, start + size};
}

bool is_poison(Range range) {
  return std::ranges::all_of(std::span(bytes_at(range.start), range.size()),
                             [](std::byte byte) { return byte == kPoison; });
}

}  // namespace ferry::sanitizer
