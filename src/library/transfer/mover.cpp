#include "transfer/mover.h"

#include <mutex>

namespace ferry {
namespace {

// Where a slot may start, if it is to lie in the range whole.
Range slot_starts(Range range) {
  return {range.start, range.end - std::min(range.size(), kPointerSize - 1)};
}

}  // namespace

void Mover::send(std::vector<Piece> pieces) const {
  stream_to_device(device_, std::move(pieces), splits_pointer(),
                   [&](Range host, std::byte* buffer) {
                     std::memcpy(buffer, bytes_at(host.start), host.size());
                     Translator to_device(residents_.map(), Translator::To::kDevice);
                     slots_.for_each(slot_starts(host), [&](Address slot) {
                       std::byte* copy = buffer + (slot - host.start);
                       write_slot(copy, to_device(read_slot(copy)));
                     });
                   });
}

void Mover::receive(BlockSet blocks, std::span<const Range> freed) const {
  std::erase_if(blocks.fixed, [](const FixedBlock& block) { return block.is_constant; });
  const auto unpack = [&](Range host, std::byte* buffer) {
    translate_for_host(host, buffer, freed);
    const auto copy = [&](Range block) {
      const Address start = std::max(block.start, host.start);
      const Address end = std::min(block.end, host.end);
      std::memcpy(bytes_at(start), buffer + (start - host.start), end - start);
    };
    // The allocator's bytes between the blocks have changed since they were sent.
    const Range first = blocks.find(host.start);
    if (!first.empty() && first.start < host.start) copy(first);
    blocks.for_each(host, copy);
  };
  stream_from_device(device_, residents_.pieces(blocks), splits_pointer(), unpack);
}

void Mover::receive(std::span<const Range> ranges, std::span<const Range> freed) const {
  const auto unpack = [&](Range host, std::byte* buffer) {
    translate_for_host(host, buffer, freed);
    std::memcpy(bytes_at(host.start), buffer, host.size());
  };
  stream_from_device(device_, residents_.pieces(ranges), splits_pointer(), unpack);
}

AddressSet Mover::attached(const AddressSet& slots) const {
  std::mutex mutex;
  std::vector<Address> found;
  const auto examine = [&](Range host, std::byte* buffer) {
    Translator to_device(residents_.map(), Translator::To::kDevice);
    const std::scoped_lock lock(mutex);
    slots.for_each(slot_starts(host), [&](Address slot) {
      const Address on_device = read_slot(buffer + (slot - host.start));
      if (on_device != 0 && on_device == to_device(read_slot(slot))) found.push_back(slot);
    });
  };
  stream_from_device(device_, residents_.pieces(bytes_of(slots)), splits_pointer(), examine);
  return AddressSet::of(std::move(found));
}

void Mover::translate_for_host(Range host, std::byte* buffer, std::span<const Range> freed) const {
  Translator to_host(residents_.map(), Translator::To::kHost);
  slots_.for_each(slot_starts(host), [&](Address slot) {
    std::byte* copy = buffer + (slot - host.start);
    const Address value = read_slot(copy);
    const bool dangles = !freed.empty() && any_contains(freed, value);
    write_slot(copy, dangles ? read_slot(slot) : to_host(value));
  });
}

CutTest Mover::splits_pointer() const {
  return [this](Address cut) {
    bool found = false;
    slots_.for_each({cut - kPointerSize + 1, cut}, [&](Address) { found = true; });
    return found;
  };
}

std::vector<Range> bytes_of(const AddressSet& slots) {
  std::vector<Range> ranges;
  slots.for_each(kEverywhere, [&](Address slot) { ranges.push_back({slot, slot + kPointerSize}); });
  normalise(ranges);
  return ranges;
}

}  // namespace ferry
