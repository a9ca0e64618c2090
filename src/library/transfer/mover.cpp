#include "transfer/mover.h"

#include <mutex>

namespace ferry {
namespace {

// Where a slot may start, if it is to lie in the range whole.
Range slot_starts(Range range) {
  return {range.start, range.end - std::min(range.size(), kPointerSize - 1)};
}

class Packer {
 public:
  Packer(const AddressMap& map, const AddressCounts& slots)
      : to_device_(map, Translator::To::kDevice), slots_(slots) {}

  void operator()(Range host, std::byte* buffer) {
    std::memcpy(buffer, bytes_at(host.start), host.size());
    slots_.for_each(slot_starts(host), [&](Address slot) {
      std::byte* copy = buffer + (slot - host.start);
      write_slot(copy, to_device_(read_slot(copy)));
    });
  }

 private:
  Translator to_device_;
  const AddressCounts& slots_;
};

void translate_for_host(const AddressMap& map, const AddressCounts& slots, Range host,
                        std::byte* buffer) {
  Translator to_host(map, Translator::To::kHost);
  slots.for_each(slot_starts(host), [&](Address slot) {
    std::byte* copy = buffer + (slot - host.start);
    write_slot(copy, to_host(read_slot(copy)));
  });
}

}  // namespace

void Mover::send(const BlockSet& blocks) const {
  const auto pack = [&](Range host, std::byte* buffer) {
    Packer(residents_.map(), slots_)(host, buffer);
  };
  stream_to_device(device_, residents_.pieces(blocks), splits_pointer(), pack);
}

void Mover::send(const Fields& fields) const {
  const auto pack = [&](Range host, std::byte* buffer) {
    Packer packer(residents_.map(), slots_);
    fields.for_each(host, [&](Range field) { packer(field, buffer + (field.start - host.start)); });
  };
  std::vector<Piece> pieces = residents_.pieces(fields.cover());
  for (Piece& piece : pieces) piece.has_holes = !fields.is_dense();
  stream_to_device(device_, std::move(pieces), splits_pointer(), pack);
}

void Mover::receive(BlockSet blocks) const {
  std::erase_if(blocks.fixed, [](const FixedBlock& block) { return block.is_constant; });
  const auto unpack = [&](Range host, std::byte* buffer) {
    translate_for_host(residents_.map(), slots_, host, buffer);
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

void Mover::receive(const Fields& fields) const {
  const auto unpack = [&](Range host, std::byte* buffer) {
    translate_for_host(residents_.map(), slots_, host, buffer);
    fields.for_each(host, [&](Range field) {
      std::memcpy(bytes_at(field.start), buffer + (field.start - host.start), field.size());
    });
  };
  stream_from_device(device_, residents_.pieces(fields.cover()), splits_pointer(), unpack);
}

void Mover::read_slots(const BlockSet& blocks, const AddressSet& slots,
                       const std::function<void(Address, Address)>& visit) const {
  if (slots.empty()) return;
  std::mutex mutex;
  const auto examine = [&](Range host, std::byte* buffer) {
    const std::scoped_lock lock(mutex);
    slots.for_each(slot_starts(host),
                   [&](Address slot) { visit(slot, read_slot(buffer + (slot - host.start))); });
  };
  stream_from_device(device_, residents_.pieces(blocks), splits_pointer(), examine);
}

CutTest Mover::splits_pointer() const {
  return [this](Address cut) {
    bool found = false;
    slots_.for_each({cut - kPointerSize + 1, cut}, [&](Address) { found = true; });
    return found;
  };
}

}  // namespace ferry
