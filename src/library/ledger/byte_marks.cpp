#include "ledger/byte_marks.h"

#include <atomic>

namespace ferry {
namespace {

constexpr size_t kBitsInWord = 64;

uint64_t load(const uint64_t& word) {
  return std::atomic_ref(const_cast<uint64_t&>(word)).load(std::memory_order_relaxed);
}

// A bit for each of up to eight bytes that differs.
uint64_t differing_bytes(const std::byte* one, const std::byte* other, size_t size) {
  uint64_t first = 0;
  uint64_t second = 0;
  with_constant<kPointerSize>(size, [&](auto bytes) {
    std::memcpy(&first, one, bytes);
    std::memcpy(&second, other, bytes);
  });
  constexpr uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  const uint64_t difference = first ^ second;
  return ((((difference & kLowBits) + kLowBits) | difference) & ~kLowBits) * kGatherTopBits >> 56;
}

// Visits the bits of a range word by word: the word's index, and the bits' offsets within it.
template <typename Visit>
void for_each_word(Range offsets, Visit&& visit) {
  for (size_t at = offsets.start; at < offsets.end;) {
    const size_t word = at / kBitsInWord;
    const size_t end = std::min(offsets.end, (word + 1) * kBitsInWord);
    visit(word, Range{at - word * kBitsInWord, end - word * kBitsInWord});
    at = end;
  }
}

uint64_t mask_of(Range bits) {
  return ~uint64_t{0} >> (kBitsInWord - bits.size()) << bits.start;
}

}  // namespace

ByteMarks::ByteMarks(Range span) : span_(span), words_(span.size() / kBitsInWord + 1) {}

void ByteMarks::set(Range range) {
  for_each_word(offsets_of(range), [&](size_t word, Range bits) {
    std::atomic_ref(words_[word]).fetch_or(mask_of(bits), std::memory_order_relaxed);
  });
}

void ByteMarks::clear(Range range) {
  for_each_word(offsets_of(range), [&](size_t word, Range bits) {
    if (load(words_[word]) == 0) return;
    std::atomic_ref(words_[word]).fetch_and(~mask_of(bits), std::memory_order_relaxed);
  });
}

void ByteMarks::set_differences(Image one, Image other) {
  for_each_word(offsets_of(one.host), [&](size_t word, Range bits) {
    uint64_t found = 0;
    for (size_t bit = bits.start; bit < bits.end; bit += kPointerSize) {
      const Address place = span_.start + word * kBitsInWord + bit;
      const size_t size = std::min(kPointerSize, bits.end - bit);
      found |= differing_bytes(one.at(place), other.at(place), size) << bit;
    }
    if (found & ~load(words_[word])) {
      std::atomic_ref(words_[word]).fetch_or(found, std::memory_order_relaxed);
    }
  });
}

Range ByteMarks::next(Range range) const {
  range = intersection(range, span_);
  const Address start = next_with(true, range);
  return {start, next_with(false, {start, range.end})};
}

Address ByteMarks::next_with(bool is_marked, Range range) const {
  for (size_t at = range.start - span_.start; span_.start + at < range.end;) {
    const uint64_t word = load(words_[at / kBitsInWord]);
    const uint64_t wanted = (is_marked ? word : ~word) >> at % kBitsInWord;
    if (wanted != 0) return std::min(span_.start + at + std::countr_zero(wanted), range.end);
    at += kBitsInWord - at % kBitsInWord;
  }
  return range.end;
}

}  // namespace ferry
