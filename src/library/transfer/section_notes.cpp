#include "transfer/section_notes.h"

#include "ledger/array_part.h"

namespace ferry {
namespace {

constexpr size_t kMostTiles = 256;

}  // namespace

void SectionNotes::note(Range section, Event event, bool may_wait) {
  Range rest = section;
  for (const Address edge : {section.start, section.end - 1}) {
    const Range tile = ledger_.tile_at(edge);
    const bool is_cut = !rest.empty() && !section.contains(tile);
    uint64_t* digest = may_wait && is_cut ? ledger_.digest_of_tile(tile) : nullptr;
    if (!digest) continue;
    if (edge == section.start) {
      rest.start = tile.end;
    } else {
      rest.end = tile.start;
    }
    if (*digest == kChanged) continue;
    if (event == Event::kSent) {
      note_send(tile, intersection(section, tile), *digest);
    } else {
      note_return(tile, *digest);
    }
  }
  const Column field = Column::of(rest);
  if (!rest.empty()) ledger_.note({&field, 1}, event, may_wait ? mover_.fetcher() : nullptr);
}

void SectionNotes::note_send(Range tile, Range part, uint64_t& digest) {
  if (sent_tiles_.size() > kMostTiles && !sent_tiles_.contains(tile.start))
    sent_tiles_.erase(std::prev(sent_tiles_.end()));
  std::vector<std::byte>& sent = sent_tiles_[tile.start];
  if (sent.size() != tile.size() || digest_of(tile, sent.data()) != digest) {
    sent.resize(tile.size());
    mover_.fetcher()(tile, sent.data());
    if (has_changed(digest, {tile, sent.data()})) return;
  }
  std::memcpy(&sent[part.start - tile.start], bytes_at(part.start), part.size());
  digest = digest_of(tile, sent.data());
}

void SectionNotes::note_return(Range tile, uint64_t& digest) {
  std::vector<std::byte> fetched(tile.size());
  mover_.fetch(tile, fetched.data());
  has_changed(digest, {tile, fetched.data()});
}

}  // namespace ferry
