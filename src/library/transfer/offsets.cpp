#include "transfer/offsets.h"

namespace ferry {

void Offsets::set(const Graph& graph) {
  forget(graph.slots);
  for (const OffsetPointer& pointer : graph.offset_pointers) biases_[pointer.slot] = pointer.bias;
}

void Offsets::forget(const AddressSet& slots) {
  for (const Address slot : known_among(slots)) biases_.erase(slot);
}

bool Offsets::agree_with(const Graph& graph) const {
  const auto is_known = [&](const OffsetPointer& each) { return bias_at(each.slot) == each.bias; };
  return std::ranges::all_of(graph.offset_pointers, is_known) &&
         known_among(graph.slots).size() == slots_of(graph.offset_pointers).size();
}

std::vector<Address> Offsets::known_among(const AddressSet& slots) const {
  std::vector<Address> known;
  if (biases_.empty()) return known;
  for (const Page& page : slots.pages()) {
    auto entry = biases_.lower_bound(page.key);
    for (; entry != biases_.end() && entry->first < page.key + kPageSpan; ++entry) {
      if (page_key(entry->first) == page.key && slots.contains(entry->first))
        known.push_back(entry->first);
    }
  }
  return known;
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
