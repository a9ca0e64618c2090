#include "graph/views.h"

#include <optional>

#include "heap/heap.h"

namespace ferry {
namespace {

struct Mark {
  Address address;
  const Type* type;  // null for numbers of some kind

  bool is_struct() const { return type && !type->is_numbers(); }
  size_t size() const { return type ? type->size : 0; }
};

std::vector<Mark> marks_in(Range block, const Views& views) {
  std::vector<Mark> marks;
  if (views.also_numbers.contains(block.start)) marks.push_back({block.start, nullptr});
  for (const auto& [type, targets] : views.targets) {
    targets.for_each(block, [&](Address address) { marks.push_back({address, type}); });
  }
  // Of several at one address, the largest holds the others.
  std::ranges::sort(marks, [](const Mark& a, const Mark& b) {
    return a.address != b.address ? a.address < b.address : a.size() > b.size();
  });
  const auto repeats = std::ranges::unique(marks, {}, &Mark::address);
  marks.erase(repeats.begin(), repeats.end());
  return marks;
}

// The block as one array of its largest struct, if all pointers lead to those or their members.
std::optional<Unit> as_structs(Range block, std::span<const Mark> marks) {
  const Mark largest = *std::ranges::max_element(marks, {}, &Mark::size);
  const size_t size = largest.size();
  if (!largest.is_struct() || size == 0 || largest.type->is_flexible) return {};
  const Address first = block.start + (largest.address - block.start) % size;
  const auto is_member = [&](const Mark& mark) {
    return mark.address >= first &&
           (!mark.type || has_part(*largest.type, (mark.address - first) % size, *mark.type));
  };
  if (!std::ranges::all_of(marks, is_member)) return {};
  const Range extent{first, first + (block.end - first) / size * size};
  // Arrays behind one struct in an arena may start where members of further structs would.
  const Range own{largest.address, largest.address + size};
  const auto is_foreign = [&](const Mark& mark) {
    return !mark.is_struct() && !own.contains(mark.address);
  };
  if (extent != block && std::ranges::any_of(marks, is_foreign)) return {};
  return Unit{extent, Unit::Kind::kStructs, largest.type, largest.address};
}

// The block as rows of one length, if the pointers share it out evenly. Each may be offset in its
// row, or lie just before it, in which case the first one is known by the block's start.
std::optional<Unit> as_rows(Range block, std::span<const Mark> marks) {
  if (block.size() % marks.size() != 0 || std::ranges::any_of(marks, &Mark::is_struct)) return {};
  const size_t stride = block.size() / marks.size();
  if (stride % std::max<size_t>(marks.back().size(), 1) != 0) return {};
  const Address target = marks.size() > 1 ? marks[1].address - stride : block.start;
  if (marks[0].address != target && marks[0].address != block.start) return {};
  for (size_t i = 1; i < marks.size(); ++i) {
    if (marks[i].address != target + i * stride) return {};
  }
  const bool is_untyped = marks[0].type && marks[0].type->is_untyped();
  if (is_untyped || block.start - std::min(block.start, target) > stride / 2) return {};
  return Unit{block, Unit::Kind::kArray, marks.back().type, target, stride};
}

Unit unit_at(const Mark& mark, Address limit, const AddressSet& ends) {
  Unit unit{{mark.address, limit}, Unit::Kind::kOpen, mark.type, mark.address};
  Address end = 0;
  ends.for_each({mark.address + 1, limit + 1}, [&](Address each) { end = std::max(end, each); });
  if (end != 0) unit = {{mark.address, end}, Unit::Kind::kArray, mark.type, mark.address};
  if (!mark.is_struct()) return unit;
  unit.kind = Unit::Kind::kStructs;
  if (end == 0 && !mark.type->is_flexible) unit.extent.end = mark.address + mark.size();
  return unit;
}

}  // namespace

std::vector<Unit> Views::units_of(Range block) const {
  const std::vector<Mark> marks = marks_in(block, *this);
  if (marks.empty()) return {{block, Unit::Kind::kArray, nullptr, block.start}};
  if (!vague.contains(block.start)) {
    if (const std::optional<Unit> structs = as_structs(block, marks)) return {*structs};
    bool ends_early = false;
    ends.for_each({block.start + 1, block.end}, [&](Address) { ends_early = true; });
    if (const auto rows = ends_early ? std::nullopt : as_rows(block, marks)) return {*rows};
  }

  std::vector<Unit> units;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (!units.empty() && marks[i].address < units.back().extent.end) continue;
    units.push_back(
        unit_at(marks[i], i + 1 < marks.size() ? marks[i + 1].address : block.end, ends));
    units.back().extent.end = std::min(units.back().extent.end, block.end);
  }
  return units;
}

bool Views::is_irregular(Range block) const {
  if (!shared.contains(block.start)) return false;
  const std::vector<Unit> units = units_of(block);
  return vague.contains(block.start) || units.size() > 1 || units[0].extent != block;
}

bool Views::is_offset_array(Range block, std::span<const Unit> units) const {
  return units.size() == 1 && heap::find(block.start) == block &&
         units[0].extent.start - block.start <= block.size() / 4;
}

bool Views::has_target(Range range) const {
  bool found = also_numbers.contains(range.start);
  for (const auto& [type, addresses] : targets) {
    addresses.for_each(range, [&](Address) { found = true; });
  }
  return found;
}

Views Views::with(const Views& other) const {
  Views both{targets,
             ends | other.ends,
             structured | other.structured,
             shared | other.shared,
             vague | other.vague,
             also_numbers | other.also_numbers,
             may_have_seeming_links || other.may_have_seeming_links};
  for (const auto& [type, addresses] : other.targets) {
    both.targets[type] = both.targets[type] | addresses;
  }
  return both;
}

AddressSet Views::targets_in(std::span<const Range> ranges) const {
  AddressSet all = also_numbers.within(ranges);
  for (const auto& [type, addresses] : targets) all = all | addresses.within(ranges);
  return all;
}

Views Views::within(std::span<const Range> ranges) const {
  Views part{targets, ends, structured, shared, vague, also_numbers};
  for (auto& [type, addresses] : part.targets) addresses = addresses.within(ranges);
  for (AddressSet* set :
       {&part.ends, &part.structured, &part.shared, &part.vague, &part.also_numbers}) {
    *set = set->within(ranges);
  }
  return part;
}

void Views::erase(std::span<const Range> ranges) {
  for (auto& [type, addresses] : targets) addresses = addresses - addresses.within(ranges);
  for (AddressSet* set : {&ends, &structured, &shared, &vague, &also_numbers}) {
    *set = *set - set->within(ranges);
  }
}

}  // namespace ferry
