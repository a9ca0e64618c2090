#include "transfer/host_values.h"

namespace ferry {
namespace {

// Tells most numbers from addresses: small integers lie below, and floating-point values above.
bool looks_like_address(Address value) {
  constexpr Address kLowest = 64 * 1024;
  return value >= kLowest && value < heap::kAddressLimit;
}

// A slot that is not surely a pointer may hold a result, which must not be lost.
bool keeps_host_value(const Unfollowed& pointer, Address on_host, Address on_device) {
  const bool kernel_wrote = on_device != pointer.value;
  if (pointer.is_surely_pointer) return !(kernel_wrote && on_device == 0);
  return !kernel_wrote && looks_like_address(on_host);
}

}  // namespace

HostValues::HostValues(Graph& graph) : graph_(graph) {
  pointers_.reserve(graph.unfollowed.size());
  for (const Unfollowed& pointer : graph.unfollowed) pointers_.push_back(read_slot(pointer.slot));
  for (const Range range : graph.host_state) {
    state_.insert(state_.end(), bytes_at(range.start), bytes_at(range.end));
  }
}

void HostValues::restore(const AddressMap& map) {
  Translator to_host(map, Translator::To::kHost);
  for (size_t i = 0; i < pointers_.size(); ++i) {
    Unfollowed& pointer = graph_.unfollowed[i];
    const Address on_host = pointers_[i];
    const Address on_device = read_slot(pointer.slot);
    if (on_device == on_host) continue;
    if (on_device != pointer.value && to_host(on_device) != on_device) {
      write_slot(pointer.slot, to_host(on_device));  // a kernel has made it a link
    } else if (keeps_host_value(pointer, on_host, on_device)) {
      write_slot(pointer.slot, on_host);
    } else {
      pointer.value = on_device;
    }
  }
  const std::byte* saved = state_.data();
  for (const Range range : graph_.host_state) {
    if (std::memcmp(bytes_at(range.start), saved, range.size()) != 0) {
      std::memcpy(bytes_at(range.start), saved, range.size());
    }
    saved += range.size();
  }
}

}  // namespace ferry
