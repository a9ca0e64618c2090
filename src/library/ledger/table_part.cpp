#include "ledger/table_part.h"

#include <utility>

#include "ledger/digest.h"
#include "support/pages.h"
#include "support/workers.h"
#include "types/members.h"

namespace ferry {
namespace {

constexpr size_t kTilesPerBatch = 64;

uint32_t shortened(uint64_t digest) {
  return std::max<uint32_t>(static_cast<uint32_t>(digest), kChanged + 1);
}

uint64_t digest_of_cell(Range cell, Image image) {
  return digest(image.at(cell.start), cell.size(), key_of(cell.start));
}

// Adds each field's digest to its row's, and returns their sum. Meanwhile it reads ahead of as many
// bytes as the fields have, from `source` on.
uint64_t digest_column(const Column& fields, const std::byte* bytes, uint64_t* __restrict rows,
                       const std::byte* source) {
  const auto with_size = [=](auto size) {
    const uint64_t key_step = key_of(fields.stride);
    uint64_t key = key_of(fields.first);
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < fields.count; ++i) {
      if (i % 4 == 0 || size > 16) read_ahead(source + i * size);
      const uint64_t value = digest(bytes + i * fields.stride, size, key);
      key += key_step;
      rows[i] += value;
      sum += value;
    }
    return sum;
  };
  return with_constant<4, 8, 16, 24, 32>(fields.size, with_size);
}

}  // namespace

struct TablePart::Digests {
  std::vector<uint64_t> rows;
  std::vector<uint64_t> columns;
};

// What some fields take of one tile.
struct TablePart::Touch {
  enum class Share : uint8_t { kNone, kSome, kAll };
  std::vector<Share> rows;
  std::vector<Share> columns;
  std::vector<const Column*> fields;
};

TablePart::TablePart(Range block, Range extent, const Type& element)
    : Part(block, extent),
      row_size_(element.size),
      tile_size_(std::max<size_t>(kTileSize / row_size_, 1) * row_size_),
      columns_(columns_of(element)),
      states_(zeroed<ColumnState>((extent.size() + tile_size_ - 1) / tile_size_ * columns_.size())),
      row_storage_(zeroed<uint32_t>(extent.size() / row_size_)),
      rows_(row_storage_.get(), extent.size() / row_size_) {}

Range TablePart::tile_at(Address place) const {
  const Address start = extent().start + tile_index(place) * tile_size_;
  return {start, std::min(start + tile_size_, extent().end)};
}

TablePart::Rows TablePart::rows_of(size_t tile) const {
  const size_t first = tile * (tile_size_ / row_size_);
  return {first, std::min(tile_size_ / row_size_, rows_.size() - first)};
}

Range TablePart::cell(size_t row, size_t column) const {
  const Address element = extent().start + row * row_size_;
  return {element + columns_[column].start, element + columns_[column].end};
}

const TablePart::Digests& TablePart::digests_of(size_t tile, Image image, Image source) const {
  thread_local Digests digests;
  const Rows rows = rows_of(tile);
  digests.rows.assign(rows.count, 0);
  digests.columns.resize(columns_.size());
  const std::byte* ahead = source.at(cell(rows.first, 0).start);
  for (size_t column = 0; column < columns_.size(); ++column) {
    const Range first = cell(rows.first, column);
    digests.columns[column] = digest_column({first.start, rows.count, first.size(), row_size_},
                                            image.at(first.start), digests.rows.data(), ahead);
    ahead += rows.count * first.size();
  }
  return digests;
}

void TablePart::record(Image sent) {
  for (size_t tile = tile_index(sent.host.start); tile <= tile_index(sent.host.end - 1); ++tile) {
    const Digests& digests = digests_of(tile, sent, Image::of_host(extent()));
    std::ranges::transform(digests.rows, &rows_[rows_of(tile).first], shortened);
    for (size_t column = 0; column < columns_.size(); ++column) {
      state(tile, column) = {digests.columns[column], true};
    }
  }
}

void TablePart::examine(Image fetched, Decisions& decisions) {
  const size_t last = tile_index(fetched.host.end - 1);
  for (size_t tile = tile_index(fetched.host.start); tile <= last; ++tile) {
    examine_tile(tile, fetched, decisions);
  }
  if (decisions.named) decisions.bring_back(fetched);
}

void TablePart::examine_tile(size_t tile, Image fetched, Decisions& decisions) {
  thread_local std::vector<uint64_t> before;
  before.resize(columns_.size());
  for (size_t column = 0; column < columns_.size(); ++column)
    before[column] = state(tile, column).digest;
  note_changes(tile, digests_of(tile, fetched, fetched));
  for (size_t column = 0; column < columns_.size() && !decisions.named; ++column) {
    if (!state(tile, column).is_as_sent)
      bring_back_column(tile, column, before[column], fetched, decisions);
  }
}

// `before` is the column's digest from the last time that the device was seen.
void TablePart::bring_back_column(size_t tile, size_t column, uint64_t before, Image fetched,
                                  Decisions& decisions) {
  const Rows rows = rows_of(tile);
  const Image host = Image::of_host(extent());
  uint64_t on_host = 0;
  uint64_t if_apart = 0;  // is `before`, if the two sides have changed different rows
  size_t a_changed_row = rows_.size();
  for (size_t row = rows.first; row < rows.first + rows.count; ++row) {
    const uint64_t value = digest_of_cell(cell(row, column), host);
    on_host += value;
    if_apart += rows_[row] == kChanged ? value : digest_of_cell(cell(row, column), fetched);
    if (rows_[row] == kChanged) a_changed_row = row;
  }
  if (on_host != before && if_apart != before && a_changed_row != rows_.size()) {
    const Range overwritten = cell(a_changed_row, column);
    const std::scoped_lock lock(mutex_);
    overwritten_[column].assign(bytes_at(overwritten.start), bytes_at(overwritten.end));
  }
  for (size_t row = rows.first; row < rows.first + rows.count; ++row) {
    if (on_host == before || rows_[row] == kChanged) {
      decisions.bring_back(fetched.part(cell(row, column)));
    }
  }
}

void TablePart::conclude(Decisions& decisions) {
  for (const auto& [column, value] : std::exchange(overwritten_, {})) {
    std::vector<Range> filled;
    bool is_cleared = rows_.size() > kFewElements;
    for (size_t row = 0; row < rows_.size() && is_cleared; ++row) {
      const Range place = cell(row, column);
      if (rows_[row] == kChanged && !state(tile_index(place.start), column).is_as_sent) continue;
      is_cleared = Image{place, value.data()}.equals_host();
      filled.push_back(place);
    }
    if (is_cleared) decisions.late.insert(decisions.late.end(), filled.begin(), filled.end());
  }
}

void TablePart::note(std::span<const Column> fields, Event event, const Fetch& fetch) {
  std::map<size_t, Touch> touches;
  for (const Column& each : fields) add_touches(each, touches);
  const std::vector<std::pair<size_t, Touch>> all(std::make_move_iterator(touches.begin()),
                                                  std::make_move_iterator(touches.end()));
  const Image host = Image::of_host(extent());
  std::vector<uint8_t> is_cut(all.size());
  workers::for_each(all.size(), kTilesPerBatch, [&](size_t i) {
    const auto& [tile, touch] = all[i];
    const Digests& on_host = digests_of(tile, host, host);
    is_cut[i] = fetch && event != Event::kChanged && !host_can_stand_in(tile, touch, on_host);
    if (!is_cut[i]) note_tile(tile, touch, event, on_host);
  });
  for (size_t i = 0; i < all.size(); ++i) {
    if (is_cut[i]) note_cut_tile(all[i].first, all[i].second, event, fetch);
  }
}

bool TablePart::may_differ_on_host(const Column& fields) const {
  const size_t offset = (fields.first - extent().start) % row_size_;
  const size_t first = tile_index(fields.first);
  const size_t last = tile_index(std::min(fields.extent().end, extent().end) - 1);
  std::atomic<bool> differs = false;
  workers::for_each(last - first + 1, kTilesPerBatch, [&](size_t i) {
    const Rows rows = rows_of(first + i);
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (!columns_[column].overlaps({offset, offset + fields.size})) continue;
      uint64_t sum = 0;
      for (size_t row = rows.first; row < rows.first + rows.count; ++row)
        sum += digest_of_cell(cell(row, column), Image::of_host(extent()));
      if (sum != state(first + i, column).digest) differs = true;
    }
  });
  return differs;
}

void TablePart::add_touches(const Column& fields, std::map<size_t, Touch>& touches) const {
  using Share = Touch::Share;
  const Range range = intersection(fields.extent(), extent());
  const size_t offset = (fields.first + row_size_ - extent().start % row_size_) % row_size_;
  const bool is_member =
      (fields.count == 1 || fields.stride == row_size_) && offset + fields.size <= row_size_;
  const Range member = is_member ? Range{offset, offset + fields.size} : Range{0, row_size_};
  const bool is_exact = is_member || fields.is_dense();
  const size_t first_row = (range.start - extent().start) / row_size_;
  const size_t end_row = (range.end - 1 - extent().start) / row_size_ + 1;

  for (size_t tile = tile_index(range.start); tile <= tile_index(range.end - 1); ++tile) {
    const Rows rows = rows_of(tile);
    Touch& touch = touches.try_emplace(touches.end(), tile)->second;
    touch.fields.push_back(&fields);
    touch.rows.resize(rows.count);
    touch.columns.resize(columns_.size());
    const size_t from = std::max(first_row, rows.first) - rows.first;
    const size_t to = std::min(end_row - rows.first, rows.count);
    const bool has_whole_rows = is_exact && member.size() == row_size_ &&
                                (range.start - extent().start) % row_size_ == 0 &&
                                range.size() % row_size_ == 0;
    std::fill(touch.rows.begin() + from, touch.rows.begin() + to,
              has_whole_rows ? Share::kAll : Share::kSome);
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (!member.overlaps(columns_[column])) continue;
      const bool is_all = (is_member ? member.contains(columns_[column]) : has_whole_rows) &&
                          to - from == rows.count;
      touch.columns[column] = std::max(touch.columns[column], is_all ? Share::kAll : Share::kSome);
    }
  }
}

// A column's digest takes in the rows that do not move, and the host may have written those.
bool TablePart::host_can_stand_in(size_t tile, const Touch& touch, const Digests& on_host) const {
  const std::span known = rows_.subspan(rows_of(tile).first, touch.rows.size());
  if (std::ranges::count(known, kChanged) == std::ssize(known)) return true;
  for (size_t i = 0; i < known.size(); ++i) {
    if (touch.rows[i] == Touch::Share::kNone && known[i] != shortened(on_host.rows[i]))
      return false;
  }
  return true;
}

void TablePart::note_cut_tile(size_t tile, const Touch& touch, Event event, const Fetch& fetch) {
  const Range place = tile_at(extent().start + tile * tile_size_);
  std::vector<std::byte> bytes(place.size());
  fetch(place, bytes.data());
  const Image device{place, bytes.data()};
  note_changes(tile, digests_of(tile, device, device));
  if (event != Event::kSent) return;
  for (const Column* fields : touch.fields) {
    fields->for_each_in(place, [&](Range field) {
      std::memcpy(&bytes[field.start - place.start], bytes_at(field.start), field.size());
    });
  }
  note_tile(tile, touch, event, digests_of(tile, device, device));
}

void TablePart::note_changes(size_t tile, const Digests& on_device) {
  const Rows rows = rows_of(tile);
  for (size_t i = 0; i < rows.count; ++i) {
    if (rows_[rows.first + i] != shortened(on_device.rows[i])) rows_[rows.first + i] = kChanged;
  }
  for (size_t column = 0; column < columns_.size(); ++column) {
    ColumnState& known = state(tile, column);
    known.is_as_sent &=
        std::exchange(known.digest, on_device.columns[column]) == on_device.columns[column];
  }
}

// The digests are those of the device's tile after the event, or of the host's in its place.
void TablePart::note_tile(size_t tile, const Touch& touch, Event event, const Digests& digests) {
  using Share = Touch::Share;
  for (size_t i = 0; i < touch.rows.size(); ++i) {
    uint32_t& row = rows_[rows_of(tile).first + i];
    // The host's other members say nothing of the device's row. A copy back will look at that.
    const bool has_come_in_part = event == Event::kReceived && touch.rows[i] == Share::kSome;
    if (touch.rows[i] == Share::kNone || has_come_in_part) continue;
    if (event == Event::kSent && (row != kChanged || touch.rows[i] == Share::kAll)) {
      row = shortened(digests.rows[i]);
    } else if (event == Event::kChanged || row != shortened(digests.rows[i])) {
      row = kChanged;
    }
  }
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (touch.columns[column] == Share::kNone) continue;
    ColumnState& known = state(tile, column);
    const bool differs = known.digest != digests.columns[column];
    known.digest = digests.columns[column];
    if (event != Event::kSent) known.is_as_sent &= !differs && event != Event::kChanged;
    if (event == Event::kSent && touch.columns[column] == Share::kAll) known.is_as_sent = true;
  }
}

}  // namespace ferry
