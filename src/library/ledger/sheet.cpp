#include "ledger/sheet.h"

#include "heap/shadow.h"
#include "ledger/array_part.h"
#include "ledger/digest.h"

namespace ferry {
namespace {

Range block_at(Address start) {
  return {start, start + heap::size_at(start)};
}

bool has(const SharedBits& bits, Address start) {
  return bits && has_bit(*bits, start);
}

// How many of a page's addresses lie below this one.
size_t rank_of(const Page& page, Address address) {
  if (address <= page.key) return 0;
  const size_t index =
      std::min((address - page.key + kPointerSize - 1) / kPointerSize, kPageSpan / kPointerSize);
  size_t rank = 0;
  for (size_t word = 0; word * 64 < index; ++word) {
    const uint64_t below =
        index >= (word + 1) * 64 ? ~uint64_t{0} : (uint64_t{1} << index % 64) - 1;
    rank += std::popcount((*page.bits)[word] & below);
  }
  return rank;
}

template <typename Visit>
void for_each_block(const Page& page, Range range, const PageBits& wanted, Visit&& visit) {
  if (!page.bits) return;
  page.for_each(range, [&](Address start) {
    if (has_bit(wanted, start)) visit(block_at(start));
  });
}

}  // namespace

void Sheet::change(const SharedBits& dropped, const SharedBits& numbers, const SharedBits& saved) {
  change_numbers(bits_only_in(numbers_.bits, dropped), numbers);
  change_saved(bits_only_in(saved_.bits, dropped), saved);
}

void Sheet::change_numbers(const SharedBits& kept, const SharedBits& added) {
  if (kept == numbers_.bits && !added) return;
  const Page now{numbers_.key, bits_in_either(kept, added)};
  std::vector<uint64_t> digests(now.bits ? rank_of(now, ~Address{0}) : 0, kChanged);
  if (kept) {
    size_t from = 0;
    size_t to = 0;
    Page{now.key, bits_in_either(numbers_.bits, added)}.for_each(kEverywhere, [&](Address start) {
      if (has(kept, start)) digests[to] = digests_[from];
      from += has(numbers_.bits, start) ? 1 : 0;
      to += has(now.bits, start) ? 1 : 0;
    });
  }
  numbers_ = now;
  digests_ = std::move(digests);
}

void Sheet::change_saved(const SharedBits& kept, const SharedBits& added) {
  saved_.bits = bits_in_either(kept, added);
  if (!saved_.bits) copy_.reset();
  if (!added) return;
  Range span = kept ? copy_->span() : Range{~Address{0}, 0};
  Page{saved_.key, added}.for_each(kEverywhere, [&](Address start) {
    span = {std::min(span.start, start), std::max(span.end, block_at(start).end)};
  });
  if (copy_ && copy_->span().contains(span)) return;
  SavedCopy wider(span);
  if (kept) wider.adopt(*copy_, copy_->span());
  copy_ = std::move(wider);
}

SharedBits Sheet::starts_in(Range range) const {
  const Page all{numbers_.key, bits_in_either(numbers_.bits, saved_.bits)};
  if (range.contains(Range{all.key, all.key + kPageSpan})) return all.bits;
  return AddressSet({all}).within({&range, 1}).bits_at(all.key);
}

template <typename Visit>
void Sheet::for_each_array(Image image, const PageBits& wanted, Visit&& visit) {
  if (!numbers_.bits) return;
  uint64_t* digest = digests_.data() + rank_of(numbers_, image.host.start);
  const bool are_all_wanted = numbers_.bits.get() == &wanted;
  numbers_.for_each(image.host, [&](Address start) {
    if (are_all_wanted || has_bit(wanted, start)) {
      visit(*digest, Image{block_at(start), image.at(start)});
    }
    ++digest;
  });
}

[[gnu::flatten]] void Sheet::record(Image sent, const PageBits& wanted) {
  for_each_array(sent, wanted, [](uint64_t& digest, Image block) {
    digest = digest_of(block.host, block.bytes);
  });
  for_each_block(saved_, sent.host, wanted, [&](Range block) { copy_->record(sent.part(block)); });
}

void Sheet::examine(Image fetched, const PageBits& wanted, Decisions& decisions) {
  for_each_array(fetched, wanted, [&](uint64_t& digest, Image block) {
    if (has_changed(digest, block) || decisions.named) decisions.bring_back(block);
  });
  for_each_block(saved_, fetched.host, wanted,
                 [&](Range block) { copy_->examine(block, fetched.part(block), decisions); });
}

void Sheet::note(Range block, const Column& fields, Event event) {
  if (has(saved_.bits, block.start)) {
    fields.for_each_in(block, [&](Range field) { copy_->note(field, event); });
  } else if (has(numbers_.bits, block.start)) {
    const bool is_covered = fields.is_dense() && fields.extent().contains(block);
    note_in_digest(digests_[rank_of(numbers_, block.start)], block, is_covered, event);
  }
}

const SavedCopy* Sheet::copy_of(Address start) const {
  return has(saved_.bits, start) ? &*copy_ : nullptr;
}

}  // namespace ferry
