#include "sanitizer/transfers/traffic.h"

#include <algorithm>
#include <utility>

#include "sanitizer/base/lock.h"
#include "sanitizer/memory/arena.h"
#include "sanitizer/report/story.h"

namespace ferry::sanitizer {
namespace {

// Beyond this, a line's new labels share one row, so that its total stays right.
constexpr size_t kMostLabelledRows = 60'000;

std::span<uint16_t> unread_in(const Mapping& mapping, Side side, Range part) {
  std::vector<uint16_t>& all = mapping.tally->unread[index_of(side)];
  all.resize(mapping.host().size());
  return std::span(all).subspan(part.start - mapping.host().start, part.size());
}

Range offsets_of(const Mapping& mapping, Range part) {
  const Address origin = std::min(mapping.tally->origin, mapping.host().start);
  return {part.start - origin, part.end - origin};
}

// The start of a range that lies in one member, or between two, and the label of that.
std::pair<Range, const Label*> first_piece(const Labelled& data, Range range) {
  const Label& whole = *data.label;
  if (whole.fields.empty() || range.start < data.origin) return {range, &whole};
  const size_t offset = (range.start - data.origin) % whole.element_size;
  const auto next = std::ranges::upper_bound(whole.fields, offset, {},
                                             [](const auto& field) { return field.offsets.end; });
  const auto up_to = [&](size_t end) {
    return Range{range.start, std::min(range.end, range.start + end - offset)};
  };
  if (next == whole.fields.end()) return {up_to(whole.element_size), &whole};
  if (offset < next->offsets.start) return {up_to(next->offsets.start), &whole};
  return {up_to(next->offsets.end), next->label};
}

// A pointer is the same on both sides if the device's leads to the copy of what the host's does.
bool is_same_on_both_sides(const Mapping& mapping, Range word) {
  const std::byte* on_host = mapping.values(Side::kHost, word.start);
  const std::byte* on_device = mapping.values(Side::kDevice, word.start);
  if (std::memcmp(on_host, on_device, word.size()) == 0) return true;
  if (word.size() != kPointerSize || !is_on_device(read_slot(on_device))) return false;
  const Address target = read_slot(on_device);
  const Mapping* pointee = the<Mappings>().first_part(Side::kDevice, {target, target + 1}).mapping;
  return pointee && pointee->to_host(target) == read_slot(on_host);
}

Tally& tally_of(Mapping& mapping) {
  if (!mapping.tally) mapping.tally = std::make_shared<Tally>();
  return *mapping.tally;
}

// Names each mapping as this directive knows it, and gives new ones their tallies.
std::map<MappingPointer, Labelled> name_all(const std::vector<MappingPointer>& mappings,
                                            const Site* site, const Frames& frames) {
  std::map<MappingPointer, Labelled> names;
  std::vector<MappingPointer> wanted;
  for (const MappingPointer& mapping : mappings) {
    if (!mapping->is_watched() && !mapping->tally) continue;
    const Tally& tally = tally_of(*mapping);
    // A region's end copies what its clauses named at its start, whatever has been swapped since.
    const bool ends_region = mapping->mapped_at == site && !mapping->is_mapped();
    const bool is_settled =
        tally.label && (ends_region || mapping->origin() == Mapping::Origin::kLibferry);
    if (names.emplace(mapping, tally).second && !is_settled) wanted.push_back(mapping);
  }
  const std::vector<Labelled> found = find_labels(wanted, site, frames);
  for (size_t i = 0; i < wanted.size(); ++i) {
    Labelled& first = *wanted[i]->tally;
    if (!first.label) first = found[i];
    // Offsets are counted from the first element, so a name that starts elsewhere is of no use.
    const bool fits =
        found[i].origin == first.origin && (found[i].label->is_found || !first.label->is_found);
    names[wanted[i]] = fits ? found[i] : Labelled{first.label, first.origin, {}, false};
  }
  return names;
}

}  // namespace

void Row::add(const Row& other) {
  copies += other.copies;
  bytes += other.bytes;
  bytes_read += other.bytes_read;
  bytes_unchanged += other.bytes_unchanged;
  is_in_doubt |= other.is_in_doubt;
  is_kernels_own &= other.is_kernels_own;
  is_all_of_name &= other.is_all_of_name;
  if (first_copy == 0) std::tie(section, first_copy) = std::tie(other.section, other.first_copy);
  has_one_section &= other.has_one_section && section == other.section;
  changes_after_first |= other.changes_after_first ||
                         (first_copy != other.first_copy && other.bytes_unchanged < other.bytes);
  for (Hull Row::* hull : {&Row::moved, &Row::needed, &Row::changed, &Row::addresses}) {
    if (!(other.*hull).empty()) (this->*hull).add(other.*hull);
  }
}

bool Row::is_on_line_of(const Row& other) const {
  if (site->front() == other.site->front()) return true;
  const Place place = place_of(site);
  const Place others = place_of(other.site);
  return place.line == others.line && place.file == others.file;
}

uint16_t Traffic::number_of(Row row) {
  if (row.site->empty()) return 0;
  const auto known = numbers_.find({row.site->front(), row.to, row.label});
  if (known != numbers_.end()) return known->second;
  if (row.label && rows_.size() > kMostLabelledRows) return number_of({row.site, row.to});
  if (rows_.size() > UINT16_MAX) return 0;
  rows_.push_back(row);
  return numbers_[{row.site->front(), row.to, row.label}] = rows_.size() - 1;
}

// A word is compared as a whole, since two numbers often have some bytes in common.
std::vector<Traffic::Effect> Traffic::find_effects(const Mapping& mapping, Range part) const {
  std::vector<Effect> effects(part.size(), Effect::kChanges);
  const auto* ended = last_values_.at(part.start);
  for (Range word{part.start, part.start}; word.end < part.end; word.start = word.end) {
    word.end = std::min(round_up(word.start + 1, kPointerSize), part.end);
    const auto first = effects.begin() + static_cast<ptrdiff_t>(word.start - part.start);
    if (shadow::at(mapping.on(Side::kDevice, word).start) != State::kUnset) {
      if (is_same_on_both_sides(mapping, word)) std::fill_n(first, word.size(), Effect::kNone);
    } else if (ended && ended->range.contains(word)) {
      const std::byte* last = ended->value->data() + (word.start - ended->range.start);
      if (std::memcmp(last, mapping.values(Side::kHost, word.start), word.size()) == 0)
        std::fill_n(first, word.size(), Effect::kRestores);
    }
  }
  return effects;
}

void Traffic::note_copy(const MappingPointer& mapping, Side to, Range part, bool is_libferrys) {
  uncounted_.push_back({mapping, to, part, is_libferrys, find_effects(*mapping, part)});
}

// A scalar's address on the stack is soon another's.
void Traffic::note_unmapping(const Mapping& mapping) {
  const Range host = mapping.host();
  if (!mapping.is_watched() || host.size() <= kPointerSize) return;
  for (const auto& older : last_values_.overlapping(host)) last_values_.erase(older.range);
  const std::byte* values = mapping.values(Side::kDevice, host.start);
  last_values_.insert(host, std::make_shared<std::vector<std::byte>>(values, values + host.size()));
}

void Traffic::hand_over(const Mapping& earlier, Mapping& mapping) {
  if (!earlier.tally) return;
  if (earlier.is_mapped()) lose_track(earlier, Side::kDevice);
  const Range shared = intersection(earlier.host(), mapping.host());
  if (mapping.is_watched()) {
    tally_of(mapping);
    const std::span<uint16_t> unread = unread_in(earlier, Side::kHost, shared);
    std::ranges::swap_ranges(unread, unread_in(mapping, Side::kHost, shared));
  }
  lose_track(earlier, Side::kHost);
}

void Traffic::lose_track(const Mapping& mapping, Side side) {
  if (!mapping.tally) return;
  for (const uint16_t number : mapping.tally->unread[index_of(side)])
    rows_[number].is_in_doubt = true;
}

void Traffic::note_launch(std::span<const MappingPointer> added) {
  for (const MappingPointer& mapping : added) {
    if (mapping->is_watched()) tally_of(*mapping).is_kernels_own = true;
  }
}

void Traffic::count_copies(std::span<const MappingPointer> added, const Site* site,
                           const Frames& frames) {
  std::vector<MappingPointer> all(added.begin(), added.end());
  for (const Copy& copy : uncounted_) all.push_back(copy.mapping);
  const std::map<MappingPointer, Labelled> names = name_all(all, site, frames);

  const std::set<MappingPointer> fresh(added.begin(), added.end());
  for (const Copy& copy : std::exchange(uncounted_, {})) {
    const Mapping& mapping = *copy.mapping;
    if (!mapping.tally) continue;
    const Labelled& data = names.at(copy.mapping);
    Row kind{.site = site,
             .to = copy.to,
             .whole = data.label,
             .model = model_in_use,
             .is_libferrys = copy.is_libferrys};
    if (copy.to == Side::kDevice ? fresh.contains(copy.mapping) : !mapping.is_mapped())
      kind.occasion =
          mapping.mapped_at == site ? Row::Occasion::kRegion : Row::Occasion::kEnterOrExit;
    kind.section = offsets_of(mapping, copy.part);
    kind.first_copy = ++copies_;
    count_copy(copy, data, kind);
  }
}

void Traffic::count_copy(const Copy& copy, const Labelled& data, const Row& kind) {
  const Mapping& mapping = *copy.mapping;
  for (Range rest = copy.part; !rest.empty();) {
    const auto [piece, label] = first_piece(data, rest);
    Row fresh = kind;
    fresh.label = label;
    const uint16_t number = number_of(fresh);
    Row& row = rows_[number];
    row.copies += piece.start == copy.part.start;
    const bool may_have_moved =
        mapping.origin() == Mapping::Origin::kLibferry && is_repointed(data.label->parent);
    row.is_in_doubt |= !data.is_current || may_have_moved || !mapping.is_watched();
    row.is_kernels_own &= mapping.tally->is_kernels_own;
    row.is_all_of_name &= copy.part == data.named;
    row.has_one_section &= row.section == kind.section;
    row.addresses.add(piece);
    count_piece(copy, piece, number);
    rest.start = piece.end;
  }
}

void Traffic::count_piece(const Copy& copy, Range piece, uint16_t number) {
  const Mapping& mapping = *copy.mapping;
  Row& row = rows_[number];
  row.bytes += piece.size();
  row.moved.add(offsets_of(mapping, piece));
  const std::span<uint16_t> source = unread_in(mapping, other(copy.to), piece);
  const std::span<uint16_t> target = unread_in(mapping, copy.to, piece);
  for (size_t i = 0; i < piece.size(); ++i) {
    const Effect effect = copy.effects[piece.start - copy.part.start + i];
    const Range byte = offsets_of(mapping, {piece.start + i, piece.start + i + 1});
    row.bytes_unchanged += effect != Effect::kChanges;
    row.changes_after_first |= effect == Effect::kChanges && row.first_copy != copies_;
    if (effect != Effect::kNone) row.changed.add(byte);
    if (source[i] != 0) rows_[source[i]].needed.add(byte);
    // Of two lines that bring the same value, only the second may go.
    if (effect == Effect::kNone && target[i] != 0 && target[i] != number)
      rows_[target[i]].needed.add(byte);
    target[i] = number;
  }
}

void Traffic::count_surplus(Side to, size_t bytes, size_t copies, const Site* site) {
  const uint16_t number = number_of({site, to});
  rows_[number].bytes += bytes;
  rows_[number].copies += copies;
}

void Traffic::count_use(Mapping& mapping, Side side, Range part, bool is_read) {
  const Lock lock;
  if (!mapping.tally || !mapping.tally->label) return;
  const Range offsets = offsets_of(mapping, part);
  if (side == Side::kDevice) used_on_device_[mapping.tally->label].add(offsets);
  for (uint16_t& number : unread_in(mapping, side, part)) {
    if (number != 0 && is_read) {
      ++rows_[number].bytes_read;
      rows_[number].needed.add(offsets);
    }
    number = 0;
  }
}

void Traffic::note_write(const Mapping& mapping, Side side, Range part) {
  const Lock lock;
  if (!mapping.tally || !mapping.tally->label) return;
  const Label* whole = mapping.tally->label;
  if (mapping.is_mapped()) written_.emplace(whole, side);
  if (!whole->has_pointers) return;
  for (Range rest = part; !rest.empty();) {
    const auto [piece, label] = first_piece(*mapping.tally, rest);
    if (label == whole) repointed_.insert(whole);
    rest.start = piece.end;
  }
}

bool Traffic::is_repointed(const Label* label) const {
  for (; label; label = label->parent) {
    if (repointed_.contains(label)) return true;
  }
  return false;
}

}  // namespace ferry::sanitizer
