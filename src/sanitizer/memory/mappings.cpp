#include "sanitizer/memory/mappings.h"

#include "sanitizer/base/lock.h"
#include "sanitizer/memory/arena.h"

namespace ferry::sanitizer {
namespace {

constexpr size_t kEndedKept = 64;

// In a graph of small blocks, following the writers would send every write through the table.
constexpr size_t kMostFollowed = 1024;

// The mappings that a thread has met last.
struct Recent {
  uint64_t generation = 0;
  std::array<Mappings::Part, 8> parts{};
  size_t oldest = 0;
};

thread_local std::array<Recent, 2> recent_by_side;

// A directive that runs again may well want the input that it used up as scratch the last time.
bool is_repeat(const Mapping& old, const Mapping& fresh) {
  const auto directive = [](const Site* site) {
    return site && !site->empty() ? site->front() : 0;
  };
  return directive(old.mapped_at) == directive(fresh.mapped_at);
}

}  // namespace

MappingPointer Mappings::add(Range host, Address device, Mapping::Origin origin, const Site* site) {
  auto mapping = std::make_shared<Mapping>(host, device, origin, site);
  const std::vector<MappingPointer> rivals = present(host);
  for (const MappingPointer& rival : rivals) rival->ignore();
  by_side_[index_of(Side::kDevice)].insert(mapping->on(Side::kDevice, host), mapping);
  if (rivals.empty()) {
    take_over_remains(*mapping);
    by_side_[index_of(Side::kHost)].insert(host, mapping);
  }
  if (rivals.empty() && origin != Mapping::Origin::kCompiler) {
    mapping->watch(by_side_[index_of(Side::kDevice)].size() <= kMostFollowed);
  } else {
    mapping->ignore();
  }
  if (origin == Mapping::Origin::kDirective) the<Arena>().count_used(host.size());
  ++generation_;
  return mapping;
}

// The marks within the new mapping stay, and so does the story of how they came there.
void Mappings::take_over_remains(Mapping& mapping) {
  const Range host = mapping.host();
  for (const MappingPointer& old : overlapping(Side::kHost, host)) {
    if (mapping.origin() == Mapping::Origin::kCompiler || is_repeat(*old, mapping)) {
      forget(old);
      continue;
    }
    old->notice_unseen_writes(Side::kHost, intersection(host, old->host()));
    erase(Side::kHost, old);
    for (const Range outside :
         {Range{old->host().start, host.start}, {host.end, old->host().end}}) {
      if (!outside.empty()) shadow::fill(outside, State::kUnwatched);
    }
    const bool wrote_it = !old->earlier || old->has_written(Side::kDevice);
    mapping.earlier = wrote_it ? old : old->earlier;
    old->earlier.reset();
  }
}

void Mappings::unmap(const MappingPointer& mapping, const Site* site) {
  if (!mapping->is_mapped()) return;
  if (mapping->origin() == Mapping::Origin::kDirective)
    the<Arena>().count_used(-mapping->host().size());
  const bool leaves_marks = mapping->unmap(site);
  erase(Side::kDevice, mapping);
  if (!leaves_marks) erase(Side::kHost, mapping);
}

void Mappings::forget_marks(const MappingPointer& mapping) {
  mapping->ignore();
  erase(Side::kHost, mapping);
}

void Mappings::forget(const MappingPointer& mapping) {
  forget_marks(mapping);
  erase(Side::kDevice, mapping);
}

void Mappings::erase(Side side, const MappingPointer& mapping) {
  RangeMap<MappingPointer>& table = by_side_[index_of(side)];
  const auto* entry = table.at(mapping->on(side, mapping->host()).start);
  if (!entry || entry->value != mapping) return;
  if (ended_.size() == kEndedKept) ended_.pop_back();
  ended_.push_front(mapping);
  table.erase(entry->range);
  ++generation_;
}

Mappings::Part Mappings::first_part(Side side, Range range) {
  Recent& recent = recent_by_side[index_of(side)];
  if (recent.generation == generation_.load(std::memory_order_relaxed)) {
    for (const Part& part : recent.parts) {
      if (part.range.contains(range.start)) return {intersection(range, part.range), part.mapping};
    }
  }
  const Lock lock;
  if (recent.generation != generation_) recent = {.generation = generation_};
  const RangeMap<MappingPointer>& table = by_side_[index_of(side)];
  const auto* next = table.from(range.start);
  const auto* previous = table.before(range.start);
  Part part{{previous ? previous->range.end : 0, next ? next->range.start : ~Address{0}}, nullptr};
  if (next && next->range.contains(range.start)) part = {next->range, next->value.get()};
  recent.parts[recent.oldest++ % recent.parts.size()] = part;
  return {intersection(range, part.range), part.mapping};
}

std::vector<MappingPointer> Mappings::overlapping(Side side, Range range) const {
  std::vector<MappingPointer> found;
  for (auto& entry : by_side_[index_of(side)].overlapping(range))
    found.push_back(std::move(entry.value));
  return found;
}

std::vector<MappingPointer> Mappings::present(Range host) const {
  std::vector<MappingPointer> found = overlapping(Side::kHost, host);
  std::erase_if(found, [](const MappingPointer& mapping) { return !mapping->is_mapped(); });
  return found;
}

MappingPointer Mappings::nearest(Address device, Range within) const {
  const RangeMap<MappingPointer>& table = by_side_[index_of(Side::kDevice)];
  const auto* next = table.from(device);
  const auto* previous = table.before(device);
  if (next && !within.overlaps(next->range)) next = nullptr;
  if (previous && !within.overlaps(previous->range)) previous = nullptr;
  if (!next) return previous ? previous->value : nullptr;
  const bool is_next_closer = !previous || next->range.start <= device ||
                              next->range.start - device < device - previous->range.end;
  return is_next_closer ? next->value : previous->value;
}

MappingPointer Mappings::last_at(Side side, Address address) const {
  const auto found = std::ranges::find_if(ended_, [&](const MappingPointer& mapping) {
    return !mapping->is_mapped() && mapping->on(side, mapping->host()).contains(address);
  });
  return found != ended_.end() ? *found : nullptr;
}

bool Mappings::may_be_image(Address host, Address device) const {
  const Lock lock;
  const auto* entry = by_side_[index_of(Side::kDevice)].at(device);
  return !entry || entry->value->to_host(device) == host;
}

Address Mappings::lowest_in(Range host) const {
  const auto* entry = by_side_[index_of(Side::kHost)].from(host.start);
  return entry && entry->range.overlaps(host) ? entry->range.start : 0;
}

}  // namespace ferry::sanitizer
