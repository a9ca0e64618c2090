#include "ledger/saved_copy.h"

#include <atomic>

#include "ledger/contest.h"
#include "support/ranges.h"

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

SavedCopy::SavedCopy(Range span)
    : span_(span),
      bytes_(std::make_unique_for_overwrite<std::byte[]>(span.size())),
      changed_(span.size() / kBitsInWord + 1) {}

void SavedCopy::adopt(const SavedCopy& other, Range range) {
  save(other.image().part(range));
  for (Range run; !(run = other.next_change(range)).empty(); range.start = run.end) mark(run, true);
}

void SavedCopy::record(Image sent) {
  save(sent);
  mark(sent.host, false);
}

void SavedCopy::note(Range range, Event event) {
  if (event == Event::kSent) return record(Image::of_host(range));
  if (event == Event::kReceived) mark_differences(Image::of_host(range));
  if (event == Event::kChanged) mark(range, true);
  save(Image::of_host(range));
}

void SavedCopy::examine(Range block, Image fetched, Decisions& decisions) {
  const Image before = image().part(fetched.host);
  const bool is_as_before = std::memcmp(before.bytes, fetched.bytes, fetched.host.size()) == 0;
  const bool is_contested = !before.equals_host();
  if (is_contested) {
    const size_t kept = is_as_before ? 0 : fetched.host.size();
    decisions.contested.push_back({block, fetched.host, {before.bytes, before.bytes + kept}});
  }
  if (!is_as_before) {
    mark_differences(fetched);
    save(fetched);
  }
  if (is_contested) return;
  Range rest = fetched.host;
  for (Range run; !(run = next_change(rest)).empty(); rest.start = run.end) {
    decisions.bring_back(fetched.part(run));
  }
}

Range SavedCopy::next_change(Range range) const {
  range = intersection(range, span_);
  const Address start = next_with(true, range);
  return {start, next_with(false, {start, range.end})};
}

Address SavedCopy::next_with(bool is_changed, Range range) const {
  for (size_t at = range.start - span_.start; span_.start + at < range.end;) {
    const uint64_t word = load(changed_[at / kBitsInWord]);
    const uint64_t wanted = (is_changed ? word : ~word) >> at % kBitsInWord;
    if (wanted != 0) return std::min(span_.start + at + std::countr_zero(wanted), range.end);
    at += kBitsInWord - at % kBitsInWord;
  }
  return range.end;
}

void SavedCopy::mark(Range range, bool is_changed) {
  for_each_word({range.start - span_.start, range.end - span_.start}, [&](size_t word, Range bits) {
    const std::atomic_ref marks(changed_[word]);
    if (is_changed) {
      marks.fetch_or(mask_of(bits), std::memory_order_relaxed);
    } else if (load(changed_[word]) != 0) {
      marks.fetch_and(~mask_of(bits), std::memory_order_relaxed);
    }
  });
}

void SavedCopy::mark_differences(Image now) {
  const Range offsets{now.host.start - span_.start, now.host.end - span_.start};
  for_each_word(offsets, [&](size_t word, Range bits) {
    uint64_t found = 0;
    for (size_t bit = bits.start; bit < bits.end; bit += kPointerSize) {
      const Address place = span_.start + word * kBitsInWord + bit;
      const size_t size = std::min(kPointerSize, bits.end - bit);
      found |= differing_bytes(now.at(place), image().at(place), size) << bit;
    }
    if (found & ~load(changed_[word])) {
      std::atomic_ref(changed_[word]).fetch_or(found, std::memory_order_relaxed);
    }
  });
}

void SavedCopy::save(Image now) {
  std::memcpy(bytes_.get() + (now.host.start - span_.start), now.bytes, now.host.size());
}

void SavedPart::note(std::span<const Column> fields, Event event) {
  for (const Column& each : fields) {
    each.for_each_in(extent(), [&](Range field) { copy_.note(field, event); });
  }
}

void SavedPart::list_outdated(const Views& all, const Views& named,
                              std::vector<Range>& ranges) const {
  ferry::list_outdated(copy_, block(), all, named, ranges);
}

void list_outdated(const SavedCopy& copy, Range block, const Views& all, const Views& named,
                   std::vector<Range>& ranges) {
  const Image saved = copy.image().part(block);
  std::vector<Range> exact;
  for (const Unit& unit : all.units_of(block)) {
    if (unit.kind != Unit::Kind::kOpen) exact.push_back(unit.extent);
    for_each_row(unit, [&](const Unit& row) {
      for (const Range part : named_in(row, block, named))
        ranges.push_back(intersection(part, saved.host));
    });
  }
  // Guessed structs have no names of their own, so all that the host has changed goes for them.
  if (named.targets.empty() && named.structured.contains(block.start)) exact.clear();
  // What the device has changed stays unless it is named. Whole words go, since a pointer must be translated in one piece.
  for_each_difference(saved, Image::of_host(saved.host), [&](Range changed) {
    if (!copy.next_change(changed).empty() || any_includes(exact, changed)) return;
    const Address start = changed.start / kPointerSize * kPointerSize;
    ranges.push_back(intersection({start, round_up(changed.end, kPointerSize)}, saved.host));
  });
}

}  // namespace ferry
