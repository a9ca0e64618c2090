#include "ledger/contest.h"

#include <set>

#include "ledger/table_part.h"
#include "support/ranges.h"
#include "types/members.h"

namespace ferry {
namespace {

bool have_same_bytes(Range one, Range other) {
  return Image{one, bytes_at(other.start)}.equals_host();
}

size_t object_size(const Unit& structs) {
  return structs.type->is_flexible ? structs.extent.size() : structs.type->size;
}

Range member_at(const Unit& structs, Address place) {
  const size_t offset = (place - structs.extent.start) % object_size(structs);
  const Range member = member_around(*structs.type, offset, object_size(structs));
  return {place - offset + member.start, place - offset + member.end};
}

class Contest {
 public:
  Contest(const SavedCopy& copy, std::span<const Decisions::Contested> stretches)
      : copy_(copy),
        stretches_(stretches),
        extent_(intersection(copy.span(), stretches[0].block)) {}

  void judge(const Unit& unit, std::span<const Range> named, bool is_alone) {
    const Range extent = intersection(unit.extent, extent_);
    if (extent.empty()) return;
    for (const Range part : named) {
      unit.kind != Unit::Kind::kOpen || is_alone ? add(part) : add_filled_from_start(unit);
    }
    if (!device_has_changed(extent)) return;
    if (unit.kind == Unit::Kind::kArray) add(extent);
    if (unit.kind == Unit::Kind::kStructs) judge_structs(unit);
    if (unit.kind == Unit::Kind::kOpen) judge_open(unit, is_alone);
  }

  // Nothing is written before this, since the host's values count until the end.
  void finish(Decisions& decisions) {
    normalise(returning_);
    const std::vector<Range> bits = without(bit_fields_, returning_);
    for (const Decisions::Contested& stretch : stretches_) {
      for_each_change(stretch.range, [&](Range changed) {
        add(changed);
        return changed.end;
      });
    }
    normalise(returning_);
    for (const Range range : without(returning_, bits))
      decisions.bring_back(copy_.image().part(range));
    for (const Range each : bits) merge_bits(each.start, decisions);
  }

 private:
  // The visitor returns where to go on.
  template <typename Visit>
  void for_each_change(Range range, Visit&& visit) const {
    for (Range run; !range.empty() && !(run = copy_.next_change(range)).empty();) {
      range.start = std::max(visit(run), run.start + 1);
    }
  }

  void add(Range range) {
    range = intersection(range, extent_);
    if (!range.empty()) returning_.push_back(range);
  }

  bool device_has_changed(Range range) const { return !copy_.next_change(range).empty(); }

  std::span<const Decisions::Contested>::iterator first_stretch(Address from) const {
    return std::ranges::upper_bound(stretches_, from, {},
                                    [](const auto& each) { return each.range.end; });
  }

  bool host_has_changed(Range range) const {
    auto stretch = first_stretch(range.start);
    for (; stretch != stretches_.end() && stretch->range.start < range.end; ++stretch) {
      const Image before =
          stretch->before.empty() ? copy_.image() : Image{stretch->range, stretch->before.data()};
      if (!before.part(intersection(range, stretch->range)).equals_host()) return true;
    }
    return false;
  }

  void judge_structs(const Unit& unit) {
    const size_t size = object_size(unit);
    std::set<size_t> tried_offsets;
    for_each_change(unit.extent, [&](Range changed) {
      const size_t offset = (changed.start - unit.extent.start) % size;
      if (is_in_bit_field(*unit.type, offset)) {
        bit_fields_.push_back({changed.start, changed.start + 1});
        return changed.start + 1;
      }
      const Range member = member_at(unit, changed.start);
      add(member);
      const Address first = unit.extent.start + (member.start - unit.extent.start) % size;
      if (host_has_changed(member) && tried_offsets.insert(first).second) {
        add_if_cleared({first, unit.extent.size() / size, member.size(), size}, member);
      }
      return member.end;
    });
  }

  // Bit-fields share their bytes, so only the bits that the device has changed since come back.
  void merge_bits(Address place, Decisions& decisions) const {
    const auto stretch = first_stretch(place);
    if (stretch == stretches_.end() || !stretch->range.contains(place) || stretch->before.empty())
      return;
    const std::byte on_device = *copy_.image().at(place);
    const std::byte changed = on_device ^ stretch->before[place - stretch->range.start];
    const std::byte merged = (*bytes_at(place) & ~changed) | (on_device & changed);
    decisions.bring_back({{place, place + 1}, &merged});
  }

  // As for a long array, in table_part.h.
  void add_if_cleared(const Column& members, Range overwritten) {
    if (members.count <= kFewElements) return;
    for (size_t i = 0; i < members.count; ++i) {
      const Range member = members.at(i);
      if (!device_has_changed(member) && !have_same_bytes(member, overwritten)) return;
    }
    for (size_t i = 0; i < members.count; ++i) add(members.at(i));
  }

  static size_t element_size(const Unit& unit) {
    return unit.type && !unit.type->is_untyped() ? std::max<size_t>(unit.type->size, 1)
                                                 : kPointerSize;
  }

  // An element that both have written is the device's. In a block with nothing else, so are its
  // neighbours that the host has filled with the same value: it has cleared them for new results.
  void judge_open(const Unit& unit, bool is_alone) {
    const size_t size = element_size(unit);
    const bool is_typed = unit.type && !unit.type->is_untyped();
    for (const Decisions::Contested& stretch : stretches_) {
      for_each_change(intersection(unit.extent, stretch.range), [&](Range changed) {
        const Address start = changed.start - (changed.start - unit.extent.start) % size;
        const Range element = intersection({start, start + size}, unit.extent);
        if (!host_has_changed(is_typed ? element : intersection(changed, element))) {
          return std::min(changed.end, element.end);
        }
        const Range filled =
            is_alone ? filled_around(element, intersection(unit.extent, extent_)) : element;
        add(filled);
        return filled.end;
      });
    }
  }

  Range filled_around(Range element, Range room) const {
    const size_t size = element.size();
    const auto is_filled = [&](Range other) {
      return room.contains(other) && have_same_bytes(other, element) && host_has_changed(other);
    };
    Range filled = element;
    while (is_filled({filled.start - size, filled.start})) filled.start -= size;
    while (is_filled({filled.end, filled.end + size})) filled.end += size;
    return filled;
  }

  // A named array's first element is surely its own. So is what the host has filled from there on.
  void add_filled_from_start(const Unit& unit) {
    const Range room = intersection(unit.extent, extent_);
    const Range first = intersection({room.start, room.start + element_size(unit)}, room);
    if (host_has_changed(first)) add(filled_around(first, room));
  }

  const SavedCopy& copy_;
  std::span<const Decisions::Contested> stretches_;
  Range extent_;
  std::vector<Range> returning_;
  std::vector<Range> bit_fields_;  // single bytes
};

}  // namespace

std::vector<Range> named_in(const Unit& unit, Range block, const Views& named) {
  const bool has_start =
      unit.extent.start == block.start &&
      (!named.structured.contains(block.start) || named.also_numbers.contains(block.start));
  if (unit.kind != Unit::Kind::kStructs) {
    const Address target = std::max(unit.target, block.start);
    if (has_start || named.has_target({target, target + 1})) return {unit.extent};
    return {};
  }
  std::vector<Range> parts;
  if (has_start) parts.push_back(member_at(unit, block.start));
  for (const auto& [type, targets] : named.targets) {
    targets.for_each(unit.extent, [&, type = type](Address place) {
      if (same_type(*type, *unit.type)) return parts.push_back(unit.extent);
      const Range member = member_at(unit, place);
      parts.push_back({member.start, std::max(member.end, place + type->size)});
    });
  }
  normalise(parts);
  return parts;
}

void settle(const SavedCopy& copy, std::span<const Decisions::Contested> stretches,
            const Views& views, std::span<const Views* const> sharers, Decisions& decisions) {
  const Range block = stretches[0].block;
  const std::vector<Unit> units = views.units_of(block);
  const bool is_alone = views.is_offset_array(block, units);
  Contest contest(copy, stretches);
  for (const Unit& unit : units) {
    for_each_row(unit, [&](const Unit& row) {
      contest.judge(row,
                    decisions.named ? named_in(row, block, *decisions.named) : std::vector<Range>{},
                    is_alone);
    });
  }
  for (const Views* other : sharers) {
    if (other == &views) continue;
    for (const Unit& unit : other->units_of(block)) {
      for_each_row(unit, [&](const Unit& row) { contest.judge(row, {}, false); });
    }
  }
  contest.finish(decisions);
}

}  // namespace ferry
