#include "transfer/offsets.h"

namespace ferry {

void Offsets::set(const Graph& graph) {
  forget(graph.slots);
  for (const OffsetPointer& pointer : graph.offset_pointers) biases_[pointer.slot] = pointer.bias;
}

void Offsets::forget(const AddressSet& slots) {
  if (biases_.empty()) return;
  for (const Page& page : slots.pages()) {
    auto entry = biases_.lower_bound(page.key);
    while (entry != biases_.end() && entry->first < page.key + kPageSpan) {
      entry = slots.contains(entry->first) ? biases_.erase(entry) : std::next(entry);
    }
  }
}

ptrdiff_t Offsets::bias_at(Address slot) const {
  const auto entry = biases_.find(slot);
  return entry != biases_.end() ? entry->second : 0;
}

void Offsets::shift(Range slots, std::byte* buffer, ptrdiff_t sign) const {
  auto entry = biases_.lower_bound(slots.start);
  for (; entry != biases_.end() && entry->first < slots.end; ++entry) {
    std::byte* copy = buffer + (entry->first - slots.start);
    if (read_slot(copy) != 0) write_slot(copy, read_slot(copy) + sign * entry->second);
  }
}

}  // namespace ferry
