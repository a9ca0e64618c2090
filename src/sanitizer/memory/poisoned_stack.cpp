#include "sanitizer/memory/poisoned_stack.h"

#include <algorithm>
#include <array>
#include <span>

#include "sanitizer/base/range_map.h"

namespace ferry::sanitizer {
namespace {

constexpr std::byte kStackPoison{0xE7};

}  // namespace

void PoisonedStack::renew(Range stack) {
  const Address here = address_of(__builtin_frame_address(0));
  extent_ = {};
  written_.reset();
  if (stack.contains({here - 2 * kSize, here})) poison();
}

[[gnu::noinline]] void PoisonedStack::poison() {
  alignas(kUnit) std::array<std::byte, kSize> below;
  below.fill(kStackPoison);
  asm volatile("" : : "r"(below.data()) : "memory");
  extent_ = {address_of(below.data()), address_of(below.data()) + kSize};
}

void PoisonedStack::note_write(Range range) {
  const Range part = intersection(range, extent_);
  for (Address next = part.start; next < part.end; next += kUnit)
    written_[(next - extent_.start) / kUnit] = true;
}

// A shorter value is too likely to equal the poison, and a longer one is a copy of a whole object.
bool PoisonedStack::is_unset(Range range) const {
  if (range.size() < kUnit || range.size() > sizeof(double) || !extent_.contains(range))
    return false;
  const std::span bytes(bytes_at(range.start), range.size());
  return !written_[(range.start - extent_.start) / kUnit] &&
         std::ranges::all_of(bytes, [](std::byte byte) { return byte == kStackPoison; });
}

}  // namespace ferry::sanitizer
