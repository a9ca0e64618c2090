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

class Contest {
 public:
  Contest(const SavedCopy& copy, std::span<const Decisions::Contested> stretches)
      : copy_(copy),
        stretches_(stretches),
        extent_(intersection(copy.span(), stretches[0].block)) {}

  void judge(const Unit& unit, bool is_named, bool is_alone) {
    const Range extent = intersection(unit.extent, extent_);
    if (extent.empty()) return;
    if (is_named && (unit.kind != Unit::Kind::kOpen || is_alone)) return add(extent);
    if (is_named) add_written_from_start(unit);
    if (!device_has_changed(extent)) return;
    if (unit.kind == Unit::Kind::kArray) add(extent);
    if (unit.kind == Unit::Kind::kStructs) judge_structs(unit);
    if (unit.kind == Unit::Kind::kOpen) judge_open(unit);
  }

  // Nothing is written before this, since the host's values count until the end.
  void finish(Decisions& decisions) {
    for (const Decisions::Contested& stretch : stretches_) {
      for_each_change(stretch.range, [&](Range changed) {
        add(changed);
        return changed.end;
      });
    }
    normalise(returning_);
    for (const Range range : returning_) decisions.bring_back(copy_.image().part(range));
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

  bool host_has_changed(Range range) const {
    auto stretch = std::ranges::upper_bound(stretches_, range.start, {},
                                            [](const auto& each) { return each.range.end; });
    for (; stretch != stretches_.end() && stretch->range.start < range.end; ++stretch) {
      const Image before =
          stretch->before.empty() ? copy_.image() : Image{stretch->range, stretch->before.data()};
      if (!before.part(intersection(range, stretch->range)).equals_host()) return true;
    }
    return false;
  }

  void judge_structs(const Unit& unit) {
    const Type& type = *unit.type;
    const size_t size = type.is_flexible ? unit.extent.size() : type.size;
    std::set<size_t> tried_offsets;
    for_each_change(unit.extent, [&](Range changed) {
      const size_t offset = (changed.start - unit.extent.start) % size;
      const Range place = member_around(type, offset, size);
      const Range member{changed.start - offset + place.start, changed.start - offset + place.end};
      add(member);
      if (host_has_changed(member) && tried_offsets.insert(place.start).second) {
        const Address first = unit.extent.start + place.start;
        add_if_cleared({first, unit.extent.size() / size, place.size(), size}, member);
      }
      return member.end;
    });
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

  // An element that both have written is the device's. So are its neighbours that the host has
  // filled with the same value: it has cleared an array for new results.
  void judge_open(const Unit& unit) {
    const size_t size = element_size(unit);
    const bool is_typed = unit.type && !unit.type->is_untyped();
    for (const Decisions::Contested& stretch : stretches_) {
      for_each_change(intersection(unit.extent, stretch.range), [&](Range changed) {
        const Address start = changed.start - (changed.start - unit.extent.start) % size;
        const Range element = intersection({start, start + size}, unit.extent);
        if (!host_has_changed(is_typed ? element : intersection(changed, element))) {
          return std::min(changed.end, element.end);
        }
        const Range filled = filled_around(element, intersection(unit.extent, extent_));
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

  // A named array's first element is surely its own. So is what the host has written from there on.
  void add_written_from_start(const Unit& unit) {
    const size_t size = element_size(unit);
    Address end = unit.extent.start;
    while (end + size <= unit.extent.end && host_has_changed({end, end + size})) end += size;
    add({unit.extent.start, end});
  }

  const SavedCopy& copy_;
  std::span<const Decisions::Contested> stretches_;
  Range extent_;
  std::vector<Range> returning_;
};

}  // namespace

bool is_named(const Unit& unit, Range block, const Views& named) {
  if (!named.structured.contains(block.start)) return unit.extent.start == block.start;
  const Address target = std::max(unit.target, block.start);
  return named.has_target(unit.kind == Unit::Kind::kStructs ? unit.extent
                                                            : Range{target, target + 1});
}

void settle(const SavedCopy& copy, std::span<const Decisions::Contested> stretches,
            const Views& views, std::span<const Views* const> sharers, Decisions& decisions) {
  const Range block = stretches[0].block;
  const std::vector<Unit> units = views.units_of(block);
  const bool is_alone = views.is_offset_array(block, units);
  Contest contest(copy, stretches);
  for (const Unit& unit : units) {
    for_each_row(unit, [&](const Unit& row) {
      contest.judge(row, decisions.named && is_named(row, block, *decisions.named), is_alone);
    });
  }
  for (const Views* other : sharers) {
    if (other == &views) continue;
    for (const Unit& unit : other->units_of(block)) {
      for_each_row(unit, [&](const Unit& row) { contest.judge(row, false, false); });
    }
  }
  contest.finish(decisions);
}

}  // namespace ferry
