#include "transfer/host_values.h"

namespace ferry {

HostValues::HostValues(Graph& graph, Naming naming, const AddressMap& map,
                       const Attachments& attachments, const Ledger& ledger)
    : graph_(graph), naming_(naming), map_(map), attachments_(attachments), ledger_(ledger) {
  graph.sort_unfollowed();
}

HostValues::~HostValues() {
  for (const auto& [host, bytes] : to_restore_) std::ranges::copy(bytes, bytes_at(host.start));
}

void HostValues::mend(Range host, std::byte* buffer) {
  const auto copy_of = [&](Address slot) { return buffer + (slot - host.start); };
  const auto has_slot = [&](Address slot) { return slot + kPointerSize <= host.end; };
  auto pointer = std::ranges::lower_bound(graph_.unfollowed, host.start, {}, &Unfollowed::slot);
  for (; pointer != graph_.unfollowed.end() && has_slot(pointer->slot); ++pointer) {
    mend_unfollowed(*pointer, copy_of(pointer->slot));
  }
  for_each_within(graph_.unscanned, host, [&](Range bytes) {
    for (Address slot = round_up(bytes.start, kPointerSize); slot + kPointerSize <= bytes.end;
         slot += kPointerSize) {
      translate(slot, copy_of(slot));
    }
  });
  auto attached = attachments_.lower_bound(host.start);
  for (; attached != attachments_.end() && has_slot(attached->first); ++attached) {
    write_slot(copy_of(attached->first), read_slot(attached->first));
  }
  keep(graph_.host_state, host, buffer);
  if (naming_ != Naming::kAgainstPolicy) keep(graph_.kept, host, buffer);
}

void HostValues::keep(std::span<const Range> parts, Range host, std::byte* buffer) {
  for_each_within(parts, host, [&](Range part) { keep(part, buffer + (part.start - host.start)); });
}

// If the ledger saw the host's new value, it would take that for the device's. Another root in the
// block, which knows nothing of this member, would then find it changed and bring the old one back.
void HostValues::keep(Range part, std::byte* copy) {
  const std::byte* sent = ledger_.sent_bytes(part);
  std::memcpy(copy, sent ? sent : bytes_at(part.start), part.size());
  if (naming_ == Naming::kNone || Image{part, copy}.equals_host()) return;
  // What is named comes back even if it is unchanged.
  const std::scoped_lock lock(mutex_);
  to_restore_.push_back({part, {bytes_at(part.start), bytes_at(part.end)}});
}

void HostValues::mend_unfollowed(const Unfollowed& pointer, std::byte* copy) {
  if (read_slot(copy) != pointer.value) return translate(pointer.slot, copy);
  // A slot that is only inferred may hold a number, which comes back if it is named.
  const Address on_host = read_slot(pointer.slot);
  const bool is_to_freed_block = !pointer.link;
  if (is_to_freed_block || (naming_ != Naming::kNone && looks_like_address(on_host))) {
    keep({pointer.slot, pointer.slot + kPointerSize}, copy);
  }
}

// The host may hold a device address on purpose.
void HostValues::translate(Address slot, std::byte* copy) {
  const Address value = read_slot(copy);
  if (!looks_like_address(value) || value == read_slot(slot)) return;
  const Address on_host = Translator(map_, Translator::To::kHost)(value);
  if (on_host == value) return;
  write_slot(copy, on_host);
  const std::scoped_lock lock(mutex_);
  new_slots_.push_back(slot);
}

}  // namespace ferry
