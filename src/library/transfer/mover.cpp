#include "transfer/mover.h"

#include <atomic>
#include <mutex>

#include "graph/fingerprint.h"
#include "heap/sanitizer.h"
#include "support/observer.h"
#include "transfer/column_stream.h"

namespace ferry {
namespace {

// Where a slot may start, if it is to lie in the range whole.
Range slot_starts(Range range) {
  return {range.start, range.end - std::min(range.size(), kPointerSize - 1)};
}

// Visits each block that overlaps the range, and the part of it that lies there.
template <typename Visit>
void for_each_part(const BlockSet& blocks, Range range, Visit&& visit) {
  const auto cut = [&](Range block) {
    visit(block, Range{std::max(block.start, range.start), std::min(block.end, range.end)});
  };
  const Range first = blocks.find(range.start);
  if (!first.empty() && first.start < range.start) cut(first);
  blocks.for_each(range, cut);
}

void tell_observer(const BlockSet& blocks, bool is_to_device) {
  if (!is_observed()) return;
  blocks.for_each(kEverywhere, [&](Range block) { ferry_observe_moving_(block, is_to_device); });
}

void tell_observer(const Fields& fields, bool is_to_device) {
  if (!is_observed()) return;
  const auto tell = [&](Range field) { ferry_observe_moving_(field, is_to_device); };
  for (const Range range : fields.cover()) fields.for_each(range, tell);
  for (const Column& column : fields.columns()) {
    for (size_t i = 0; i < column.count; ++i) tell(column.at(i));
  }
}

}  // namespace

// One thread's translation of the pointers in staging buffers.
class Mover::Repointer {
 public:
  Repointer(const Mover& mover, Translator::To direction)
      : translate_(mover.residents_.map(), direction),
        slots_(mover.slots_),
        offsets_(mover.offsets_) {}

  // The buffer stands for the host range.
  [[gnu::flatten]] void repoint(Range host, std::byte* buffer) {
    const Range starts = slot_starts(host);
    if (!offsets_.empty()) offsets_.move_in(starts, buffer);
    uint64_t sum = 0;
    const Address shift = address_of(buffer) - host.start;
    slots_.for_each(starts, [this, shift, &sum](Address slot) {
      const Address copy = slot + shift;
      const Address pointer = read_slot(copy);
      sum += ferry::fingerprint(slot, pointer);
      write_slot(copy, translate_(pointer));
    });
    fingerprint_ += sum;
    if (!offsets_.empty()) offsets_.move_out(starts, buffer);
  }

  // It goes slice by slice, so that the pointers are still in the nearest cache.
  void pack(Range host, std::byte* buffer) {
    constexpr size_t kSlice = 16384;
    for (Address from = host.start, done = from; from < host.end; from += kSlice) {
      const Address end = std::min(from + kSlice, host.end);
      heap::sanitizer::copy_unchecked(buffer + (from - host.start), bytes_at(from), end - from);
      repoint(Range{done, end}, buffer + (done - host.start));
      done = slot_starts({done, end}).end;
    }
  }

  // The buffer holds the fields side by side.
  void repoint(const Column& fields, std::byte* buffer) {
    if (fields.size < kPointerSize || !slots_.has_any_near(fields.extent())) return;
    for (size_t i = 0; i < fields.count; ++i) repoint(fields.at(i), buffer + i * fields.size);
  }

  uint64_t fingerprint() const { return fingerprint_; }

 private:
  Translator translate_;
  AddressCounts::Reader slots_;
  const Offsets& offsets_;
  uint64_t fingerprint_ = 0;
};

uint64_t Mover::send(const BlockSet& blocks) const {
  tell_observer(blocks, true);
  std::vector<Piece> pieces = residents_.pieces(blocks);
  const bool has_holes = std::ranges::any_of(pieces, &Piece::has_holes);
  std::atomic<uint64_t> fingerprint = 0;
  const auto pack = [&](Range host, std::byte* buffer) {
    Repointer repointer(*this, Translator::To::kDevice);
    const auto pack_part = [&](Range, Range part) {
      repointer.pack(part, buffer + (part.start - host.start));
    };
    if (has_holes) {
      for_each_part(blocks, host, pack_part);
    } else {
      repointer.pack(host, buffer);
    }
    if (repointer.fingerprint() != 0) fingerprint += repointer.fingerprint();
  };
  stream_to_device(device_, std::move(pieces), splits_pointer(), pack);
  return fingerprint;
}

void Mover::send(const Fields& fields) const {
  tell_observer(fields, true);
  const auto pack = [&](Range host, std::byte* buffer) {
    Repointer repointer(*this, Translator::To::kDevice);
    fields.for_each(
        host, [&](Range field) { repointer.pack(field, buffer + (field.start - host.start)); });
  };
  std::vector<Piece> pieces = residents_.pieces(fields.cover());
  for (Piece& piece : pieces) piece.has_holes = !fields.is_dense();
  stream_to_device(device_, std::move(pieces), splits_pointer(), pack);

  const auto gather = [&](const Column& part, std::byte* buffer) {
    copy_fields(part.packed_at(address_of(buffer)), part);
    Repointer(*this, Translator::To::kDevice).repoint(part, buffer);
  };
  for (const Column& column : fields.columns()) {
    column_to_device(device_, column, device_address(column.first), gather);
  }
}

template <typename Visit>
void Mover::read_parts(const BlockSet& blocks, Visit&& visit) const {
  const auto examine = [&](Range host, std::byte* buffer) {
    Repointer(*this, Translator::To::kHost).repoint(host, buffer);
    for_each_part(blocks, host, [&](Range block, Range part) {
      visit(block, part, buffer + (part.start - host.start));
    });
  };
  stream_from_device(device_, residents_.pieces(blocks), splits_pointer(), examine);
}

// The allocator's bytes between the blocks have changed since they were sent.
void Mover::receive(BlockSet blocks) const {
  std::erase_if(blocks.fixed, [](const FixedBlock& block) { return block.is_constant; });
  tell_observer(blocks, false);
  read_parts(blocks, [](Range, Range part, const std::byte* bytes) {
    std::memcpy(bytes_at(part.start), bytes, part.size());
  });
}

void Mover::receive(const Fields& fields) const {
  tell_observer(fields, false);
  const auto unpack = [&](Range host, std::byte* buffer) {
    Repointer(*this, Translator::To::kHost).repoint(host, buffer);
    fields.for_each(host, [&](Range field) {
      std::memcpy(bytes_at(field.start), buffer + (field.start - host.start), field.size());
    });
  };
  stream_from_device(device_, residents_.pieces(fields.cover()), splits_pointer(), unpack);

  const auto scatter = [&](const Column& part, std::byte* buffer) {
    Repointer(*this, Translator::To::kHost).repoint(part, buffer);
    copy_fields(part, part.packed_at(address_of(buffer)));
  };
  for (const Column& column : fields.columns()) {
    column_from_device(device_, column, device_address(column.first), scatter);
  }
}

void Mover::read(const BlockSet& blocks, const ReadPart& visit) const {
  read_parts(blocks, visit);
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

Address Mover::device_address(Address host) const {
  return residents_.map().at_host(host)->to_device(host);
}

CutTest Mover::splits_pointer() const {
  return [this](Address cut) {
    bool found = false;
    slots_.for_each({cut - kPointerSize + 1, cut}, [&](Address) { found = true; });
    return found;
  };
}

}  // namespace ferry
