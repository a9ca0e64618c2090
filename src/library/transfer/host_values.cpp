#include "transfer/host_values.h"

#include "support/observer.h"

namespace ferry {
namespace {

// A slot that is not surely a pointer may hold a result, which must not be lost.
bool keeps_host_value(const Unfollowed& pointer, Address on_host, Address on_device) {
  const bool kernel_wrote = on_device != pointer.value;
  if (pointer.is_surely_pointer) return !(kernel_wrote && on_device == 0);
  return !kernel_wrote && looks_like_address(on_host);
}

}  // namespace

HostValues::HostValues(Graph& graph, std::span<const Range> ranges, bool guards_kept,
                       const AddressMap& map)
    : map_(map) {
  // Sorting pays only where a small part comes back, and then again and again.
  const bool is_whole = ranges.size() == 1 && ranges[0] == kEverywhere;
  if (!is_whole) graph.sort_unfollowed();
  for (const Range range : ranges) {
    auto pointer =
        is_whole ? graph.unfollowed.begin()
                 : std::ranges::lower_bound(graph.unfollowed, range.start, {}, &Unfollowed::slot);
    for (; pointer != graph.unfollowed.end() && pointer->slot < range.end; ++pointer) {
      if (is_observed()) ferry_observe_keeping_({pointer->slot, pointer->slot + kPointerSize});
      pointers_.emplace_back(&*pointer, read_slot(pointer->slot));
    }
  }
  note_state(graph.host_state, ranges);
  if (guards_kept) note_state(graph.kept, ranges);
}

void HostValues::note_state(std::span<const Range> state, std::span<const Range> ranges) {
  auto next = state.begin();
  for (const Range range : ranges) {
    next = std::ranges::upper_bound(next, state.end(), range.start, {}, &Range::end);
    for (; next != state.end() && next->start < range.end; ++next) {
      if (is_observed()) ferry_observe_keeping_(*next);
      state_ranges_.push_back(*next);
      state_.insert(state_.end(), bytes_at(next->start), bytes_at(next->end));
    }
  }
}

HostValues::~HostValues() {
  Translator to_host(map_, Translator::To::kHost);
  for (const auto& [unfollowed, on_host] : pointers_) {
    Unfollowed& pointer = *unfollowed;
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
  for (const Range range : state_ranges_) {
    if (std::memcmp(bytes_at(range.start), saved, range.size()) != 0) {
      std::memcpy(bytes_at(range.start), saved, range.size());
    }
    saved += range.size();
  }
}

}  // namespace ferry
