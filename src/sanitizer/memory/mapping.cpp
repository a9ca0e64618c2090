#include "sanitizer/memory/mapping.h"

#include <bit>
#include <string_view>

#include "sanitizer/base/lock.h"
#include "sanitizer/hooks/interface.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/memory/heap.h"
#include "sanitizer/memory/mappings.h"

namespace ferry::sanitizer {
namespace {

constexpr size_t kChunksWanted = 128;
constexpr size_t kLongestChunk = 2048;

// A struct is copied with its padding, which is shorter than this and need have no value.
constexpr size_t kLeastUnset = 8;

// The part of an aligned word that lies in the range, from its start.
Range first_word(Range range) {
  return {range.start, std::min(round_up(range.start + 1, kPointerSize), range.end)};
}

}  // namespace

Mapping::Mapping(Range host, Address device, Origin origin, const Site* mapped_at)
    : mapped_at(mapped_at), host_(host), device_(device), origin_(origin) {}

template <typename Visit>
void Mapping::for_each_run(Side side, Range part, Visit&& visit) const {
  const Address shift = part.start - on(side, part).start;
  shadow::for_each_run(on(side, part), [&](Range run, State state) {
    visit(Range{run.start + shift, run.end + shift}, state);
  });
}

template <typename Visit>
void Mapping::for_each_chunk(Side side, Range part, Visit&& visit) {
  const size_t last = (part.end - 1 - host_.start) >> chunk_shift_;
  for (size_t i = (part.start - host_.start) >> chunk_shift_; i <= last; ++i) {
    const Address start = host_.start + (i << chunk_shift_);
    const Range extent{start, std::min(start + (size_t{1} << chunk_shift_), host_.end)};
    visit(chunks_[index_of(side)][i], extent);
  }
}

void Mapping::watch(bool follows_writers) {
  is_watched_ = true;
  follows_writers_ = follows_writers;
  const size_t shortest = follows_writers ? kBytesPerShadowByte : kLongestChunk;
  const size_t chunk =
      std::clamp(std::bit_ceil(host_.size() / kChunksWanted), shortest, kLongestChunk);
  chunk_shift_ = std::countr_zero(chunk);
  for (std::vector<Chunk>& chunks : chunks_) chunks.resize((host_.size() + chunk - 1) / chunk);
  for_each_run(Side::kHost, host_, [&](Range run, State state) { fill(Side::kHost, run, state); });
}

void Mapping::ignore() {
  if (is_watched_) fill(Side::kHost, host_, State::kUnwatched);
  if (is_mapped_) fill(Side::kDevice, host_, State::kUnwatched);
  is_watched_ = false;
}

bool Mapping::unmap(const Site* site) {
  bool has_marks = false;
  if (is_watched_) {
    agree_where_equal(host_);
    for_each_run(Side::kHost, host_, [&](Range run, State state) {
      has_marks |= state != State::kWatched;
      if (state == State::kWatched && !counts_reads) fill(Side::kHost, run, State::kUnwatched);
    });
  }
  if (origin_ != Origin::kAssociated) fill(Side::kDevice, host_, State::kUnset);
  is_mapped_ = false;
  unmapped_at = site;
  if (has_marks) take_checksums(host_);
  return is_watched_ && (has_marks || counts_reads);
}

Range Mapping::on(Side side, Range part) const {
  const Address shift = side == Side::kHost ? 0 : device_ - host_.start;
  return {part.start + shift, part.end + shift};
}

const std::byte* Mapping::values(Side side, Address address) const {
  if (!shares_address()) return bytes_at(on(side, {address, address}).start);
  const bool is_in_place = (side == Side::kDevice) == have_globals_traded_places;
  return bytes_at(is_in_place ? address : spare_values_ + (address - host_.start));
}

State Mapping::state(Side side, Address address) const {
  return shadow::at(on(side, {address, address}).start);
}

bool Mapping::holds_poison(Side side, Range part) const {
  const Address start = address_of(values(side, part.start));
  return is_poison({start, start + std::min(part.size(), kLeastUnset)});
}

std::optional<Mapping::Fault> Mapping::read(Side side, Range part) {
  std::optional<Fault> fault;
  for_each_run(side, part, [&](Range run, State state) {
    if (fault || state == State::kWatched) return;
    if (state == State::kStale) {
      fault = read_stale(side, run, part.size());
    } else if (!holds_poison(side, run)) {
      write(side, {run.start, std::min(run.end, run.start + kLeastUnset)}, 0);
    } else if (run.size() >= std::min(part.size(), kLeastUnset)) {
      fault = {Fault::Kind::kUnset, run.start};
    }
  });
  return fault;
}

std::optional<Mapping::Fault> Mapping::read_stale(Side side, Range part, size_t access_size) {
  notice_unseen_writes(side, part);
  std::optional<Fault> fault;
  for_each_run(side, part, [&](Range run, State own) {
    if (fault || own != State::kStale) return;
    if (!is_mapped_ || state(other(side), run.start) >= State::kStale) {
      fault = {side == Side::kHost ? Fault::Kind::kStale : Fault::Kind::kSentStale, run.start};
    } else if (const std::optional<Address> difference = first_difference(run)) {
      const Range old{*difference, std::min(run.end, *difference + access_size)};
      const bool is_unset = side == Side::kDevice && holds_poison(side, old);
      fault = {is_unset ? Fault::Kind::kUnset : Fault::Kind::kStale, *difference};
    } else if (side == Side::kDevice && is_new_pointer(run)) {
      fault = {Fault::Kind::kStale, run.start};
    } else {
      agree(run);
    }
  });
  return fault;
}

// These bytes are about to go stale, so from now on a library's write to them must show.
void Mapping::guard_host_copy(Range part) {
  for_each_chunk(Side::kHost, part, [&](Chunk& chunk, Range extent) {
    if (chunk.checksum != 0) return;
    chunk.checksum = checksum(Side::kHost, extent);
    for_each_run(Side::kHost, extent,
                 [&](Range run, State state) { fill(Side::kHost, run, state); });
  });
}

// The start of each chunk stays watched, so that a loop over the section leaves its mark in all.
void Mapping::write(Side side, Range part, Address caller) {
  if (is_mapped_ && side == Side::kDevice) guard_host_copy(part);
  if (is_mapped_) fill(other(side), part, State::kStale);
  fill(side, part, counts_reads ? State::kWatched : State::kUnwatched);
  for_each_chunk(side, part, [&](Chunk& chunk, Range extent) {
    chunk = {.writer = caller};
    const Range start = intersection(part, {extent.start, extent.start + kBytesPerShadowByte});
    if (is_mapped_ && follows_writers_ && !start.empty()) fill(side, start, State::kWatched);
  });
}

void Mapping::agree(Range part) {
  fill(Side::kHost, part, State::kWatched);
  if (is_mapped_) fill(Side::kDevice, part, State::kWatched);
}

// What is stale or unset on the host arrives as such.
void Mapping::send(Range part) {
  agree_where_equal(part);
  for_each_run(Side::kHost, part, [&](Range run, State state) {
    const bool has_value = state == State::kUnset && !holds_poison(Side::kHost, run);
    if (state == State::kWatched || has_value) return agree(run);
    fill(Side::kDevice, run, state);
  });
}

std::optional<Address> Mapping::receive(Range part) {
  std::optional<Address> lost;
  for_each_run(Side::kDevice, part, [&](Range run, State on_device) {
    if (on_device == State::kWatched) return agree(run);
    if (on_device == State::kUnset) return fill(Side::kHost, run, State::kUnset);
    notice_unseen_writes(Side::kDevice, run);
    for_each_run(Side::kHost, run, [&](Range piece, State on_host) {
      if (on_host != State::kWatched && state(Side::kDevice, piece.start) == State::kStale) return;
      if (!lost && on_host == State::kWatched) lost = first_difference(piece);
      agree(piece);
    });
  });
  return lost;
}

uint32_t Mapping::checksum(Side side, Range chunk) const {
  const std::string_view bytes(reinterpret_cast<const char*>(values(side, chunk.start)),
                               chunk.size());
  return std::hash<std::string_view>{}(bytes) | 1;
}

void Mapping::take_checksums(Range part) {
  for (const Side side : {Side::kHost, Side::kDevice}) {
    if (side == Side::kDevice && !is_mapped_) return;
    for_each_chunk(side, part, [&](Chunk& chunk, Range extent) {
      // Where writes go by unwatched, a checksum would soon be wrong.
      const bool is_kept = shadow::has_none_unwatched(on(side, extent));
      chunk.checksum = is_kept || !is_mapped_ ? checksum(side, extent) : 0;
    });
  }
}

// Which bytes of the chunk were written is not known. Those that were current and now differ were.
void Mapping::notice_unseen_writes(Side side, Range part) {
  for_each_chunk(side, part, [&](Chunk& chunk, Range extent) {
    if (chunk.checksum == 0 || chunk.checksum == checksum(side, extent)) return;
    chunk.checksum = 0;
    for (Range rest = extent; !rest.empty(); rest.start = first_word(rest).end) {
      const Range word = first_word(rest);
      const bool was_agreed = is_mapped_ && state(side, word.start) == State::kWatched &&
                              state(other(side), word.start) == State::kWatched;
      if (was_agreed && differs(word)) write(side, word, 0);
      for_each_run(side, word, [&](Range run, State state) {
        if (state == State::kStale) agree(run);
      });
    }
  });
}

// An attached pointer is the same on both sides, though its bytes are not.
bool Mapping::differs(Range word) const {
  const std::byte* on_host = values(Side::kHost, word.start);
  const std::byte* on_device = values(Side::kDevice, word.start);
  if (word.size() != kPointerSize) return std::memcmp(on_host, on_device, word.size()) != 0;
  const Address host_value = read_slot(on_host);
  const Address device_value = read_slot(on_device);
  if (host_value == device_value) return false;
  return !is_on_device(device_value) || !the<Mappings>().may_be_image(host_value, device_value);
}

// Whether the host has pointed the slot at a block that the device has no copy of.
bool Mapping::is_new_pointer(Range slot) const {
  if (slot.size() != kPointerSize || !is_on_device(read_slot(values(Side::kDevice, slot.start))))
    return false;
  const Lock lock;
  const auto* block = the<Heap>().at(read_slot(values(Side::kHost, slot.start)));
  return block && the<Mappings>().present(block->range).empty();
}

std::optional<Address> Mapping::first_difference(Range part) const {
  for (; !part.empty(); part.start = first_word(part).end) {
    const Range word = first_word(part);
    if (differs(word)) return word.start;
  }
  return {};
}

// It is the last chance to tell, before the device's value goes.
void Mapping::agree_where_equal(Range part) {
  for_each_run(Side::kHost, part, [&](Range run, State on_host) {
    if (on_host != State::kStale) return;
    notice_unseen_writes(Side::kHost, run);
    for (; !run.empty(); run.start = first_word(run).end) {
      const Range word = first_word(run);
      if (!differs(word) && state(Side::kDevice, word.start) < State::kStale) agree(word);
    }
  });
}

void Mapping::compare_copies() {
  agree(host_);
  for (Range rest = host_; !rest.empty(); rest.start = first_word(rest).end) {
    if (differs(first_word(rest))) write(Side::kHost, first_word(rest), 0);
  }
  take_checksums(host_);
}

void Mapping::poison_unset_bytes() {
  shadow::for_each_run(on(Side::kDevice, host_), [](Range run, State state) {
    if (state == State::kUnset)
      std::memset(bytes_at(run.start), std::to_integer<int>(kPoison), run.size());
  });
}

bool Mapping::has_written(Side side) const {
  return std::ranges::any_of(chunks_[index_of(side)], &Chunk::writer);
}

Address Mapping::last_writer(Side side, Address address) const {
  if (!is_watched_ || !host_.contains(address)) return 0;
  const Address writer = chunks_[index_of(side)][(address - host_.start) >> chunk_shift_].writer;
  return writer == 0 && earlier ? earlier->last_writer(side, address) : writer;
}

}  // namespace ferry::sanitizer
