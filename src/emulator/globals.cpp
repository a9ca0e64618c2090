#include "emulator/globals.h"

#include <cstring>

namespace ferry::emulator {

Globals::Globals(const std::vector<DeclaredGlobal>& declared) {
  for (const DeclaredGlobal& global : declared) {
    if (global.writable)
      other_values_.try_emplace(global.address, global.address, global.initial_value);
  }
}

void Globals::run_kernel(const std::function<void()>& kernel) {
  if (other_values_.empty()) return kernel();
  const std::scoped_lock lock(kernel_mutex_);
  trade_places();
  kernel();
  trade_places();
}

void Globals::copy(Side to_side, void* to, Side from_side, const void* from, size_t bytes) {
  std::unique_lock lock(kernel_mutex_, std::defer_lock);
  if (!other_values_.empty()) lock.lock();
  std::byte* target = storage(to_side, to);
  const std::byte* source = storage(from_side, from);
  // A constant global is its own device copy, and cannot be written.
  if (target != source) std::memmove(target, source, bytes);
}

std::byte* Globals::storage(Side side, const void* address) {
  auto* byte = static_cast<std::byte*>(const_cast<void*>(address));
  auto next = other_values_.upper_bound(byte);
  if (side == Side::kHost || next == other_values_.begin()) return byte;
  const auto& [start, other] = *std::prev(next);
  const std::span value = other.bytes();
  return byte < start + value.size() ? &value[byte - start] : byte;
}

void Globals::trade_places() {
  for (auto& [address, other] : other_values_) other.trade_places();
}

}  // namespace ferry::emulator
