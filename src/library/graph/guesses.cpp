#include "graph/guesses.h"

#include <algorithm>
#include <cctype>
#include <climits>

#include "graph/fingerprint.h"
#include "heap/heap.h"

namespace ferry {
namespace {

// Up to this many words are a single struct, too few for statistics.
constexpr size_t kFewWords = 32;
// In an array of pointers or of structs, at least one address-like word in so many starts a block.
constexpr size_t kRarestStart = 16;
constexpr size_t kRarestStartInBytes = 4;
// A pointer beside a table of integers has this many words on one side that are no strays.
constexpr size_t kQuietWords = 4;

struct Word {
  enum class Lead : uint8_t { kNowhere, kInside, kToStart };

  Address slot;
  Lead lead;
  Range block;

  bool is_stray() const { return lead == Lead::kNowhere || read_slot(slot) % sizeof(int) != 0; }
};

Word examine(Locator& locator, Address slot, const Type& type) {
  const Address value = read_slot(slot);
  if (!locator.may_hold(value)) return {slot, Word::Lead::kNowhere};
  std::optional<Block> block = locator.any_block(value, type);
  if (block) {
    return {slot, block->room.start == value ? Word::Lead::kToStart : Word::Lead::kInside,
            block->room};
  }
  // One past the end, or one element before the start.
  for (const Address near : {value - 1, value + sizeof(float), value + sizeof(double)}) {
    block = locator.known_block(near);
    if (block && (block->room.end == value || block->room.start == near)) {
      return {slot, Word::Lead::kInside, block->room};
    }
  }
  return {slot, Word::Lead::kNowhere};
}

template <typename Visit>
void for_each_address(Range bytes, Visit&& visit) {
  for (Address slot = round_up(bytes.start, kPointerSize); slot + kPointerSize <= bytes.end;
       slot += kPointerSize) {
    if (looks_like_address(read_slot(slot))) visit(slot);
  }
}

// Three letters at an address that suits no number.
bool is_short_name(Address value) {
  const std::span letters(reinterpret_cast<const unsigned char*>(&value), 3);
  return value >> (letters.size() * CHAR_BIT) == 0 && value % sizeof(int) != 0 &&
         std::ranges::all_of(letters, [](unsigned char each) { return std::islower(each); });
}

// In a program that is not position-independent, "abc" and {0, 1, 0, 1} are addresses too.
bool is_text_or_flags(Address slot) {
  const std::span letters(reinterpret_cast<const unsigned char*>(slot), kPointerSize);
  constexpr unsigned char kLargestFlag = 3;
  const auto end = std::ranges::find(letters, 0);
  return std::ranges::max(letters) <= kLargestFlag ||
         (std::all_of(letters.begin(), end,
                      [](unsigned char each) { return std::isprint(each); }) &&
          std::all_of(end, letters.end(), [](unsigned char each) { return each == 0; }) &&
          heap::size_at(read_slot(slot) / heap::kAlignment * heap::kAlignment) < 2 * kPointerSize);
}

bool has_quiet_side(std::span<const Word> words, size_t index) {
  const auto is_quiet = [&](ptrdiff_t step) {
    for (size_t i = index + step; i < words.size(); i += step) {
      const Address distance =
          std::max(words[i].slot, words[index].slot) - std::min(words[i].slot, words[index].slot);
      if (distance > kQuietWords * kPointerSize) break;
      if (words[i].is_stray()) return false;
    }
    return true;
  };
  if (words[index].is_stray()) return false;
  return words[index].lead == Word::Lead::kToStart ? is_quiet(-1) || is_quiet(1)
                                                   : is_quiet(-1) && is_quiet(1);
}

// Such as a vector's end, just after its beginning.
bool follows_a_start(std::span<const Word> words, size_t index) {
  const std::span<const Word> before = words.first(index).last(std::min(index, kQuietWords));
  return std::ranges::any_of(before, [&](const Word& each) {
    const Address value = read_slot(words[index].slot);
    return each.lead == Word::Lead::kToStart && value - each.block.start <= each.block.size();
  });
}

// In a program that is not position-independent, a count of five million is an address too. A low
// word that leads into the middle of a block needs company there, or must not look like a count.
bool may_be_a_count(std::span<const Word> words, const Word& word) {
  constexpr Address kLargestCount = Address{1} << 32;
  constexpr size_t kRound = 1000;
  constexpr size_t kVeryRound = 100'000;
  constexpr size_t kCompany = 4;
  const Address value = read_slot(word.slot);
  if (word.lead != Word::Lead::kInside || value >= kLargestCount || !word.block.contains(value))
    return false;
  if (value % kVeryRound == 0 || is_short_name(value)) return true;
  const bool is_in_heap = !heap::find(value).empty();
  if (is_in_heap && value % sizeof(int) == 0 && value % kRound != 0) return false;
  size_t company = word.block.contains(word.slot) ? kCompany : 0;
  for (auto other = words.begin(); other != words.end() && company < kCompany; ++other) {
    if (other->block == word.block && !other->is_stray())
      company +=
          other->lead == Word::Lead::kToStart ? kCompany : read_slot(other->slot) % kRound != 0;
  }
  return company < kCompany;
}

}  // namespace

Guesses guess_pointers(Locator& locator, Range bytes, const Type& type) {
  std::vector<Word> words;
  for_each_address(bytes, [&](Address slot) {
    const bool is_data = type.is_byte && is_text_or_flags(slot);
    words.push_back(is_data ? Word{slot, Word::Lead::kNowhere} : examine(locator, slot, type));
  });
  const size_t starts = std::ranges::count(words, Word::Lead::kToStart, &Word::lead);
  const bool has_pointers = type.is_byte ? starts * kRarestStartInBytes >= words.size()
                                         : starts * kRarestStart >= words.size() ||
                                               bytes.size() <= kFewWords * kPointerSize;
  Guesses guesses;
  for (size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    if (word.lead == Word::Lead::kNowhere) continue;
    const bool is_pointer =
        type.is_byte ? has_pointers && (word.lead == Word::Lead::kToStart ||
                                        follows_a_start(words, i) || word.block.overlaps(bytes))
                     : (has_pointers || has_quiet_side(words, i)) && !may_be_a_count(words, word);
    if (is_pointer) {
      guesses.slots.push_back(word.slot);
    } else if (word.lead == Word::Lead::kToStart ||
               (has_pointers && (!type.is_byte || !word.is_stray()))) {
      guesses.passed_over.push_back(word.slot);
    }
  }
  return guesses;
}

uint64_t fingerprint_of_bytes(Range bytes) {
  uint64_t sum = 0;
  if (bytes.size() < kPointerSize) std::memcpy(&sum, bytes_at(bytes.start), bytes.size());
  for_each_address(bytes, [&](Address slot) { sum += fingerprint(slot, read_slot(slot)); });
  return sum;
}

}  // namespace ferry
