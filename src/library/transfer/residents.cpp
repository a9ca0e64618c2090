#include "transfer/residents.h"

#include "support/observer.h"
#include "support/workers.h"
#include "transfer/borrowed.h"

namespace ferry {
namespace {

// A gap up to this wide travels with its neighbours. It is shorter than a page, so it can be read.
constexpr size_t kWidestGap = 512;

// A block is aligned on the device as on the host, up to this.
constexpr size_t kDeviceAlignment = 256;

constexpr size_t kPagesPerBatch = 64;

// Held blocks that lie among those to be moved are avoided while they take no more pages than this.
constexpr size_t kMostPagesOfOthers = 64;

std::vector<Range> join(const BlockSet& blocks, std::span<const Address> barriers = {}) {
  return blocks.ranges({.widest_gap = kWidestGap, .barriers = barriers});
}

bool has_many_others(const AddressSet& held, const AddressSet& wanted) {
  size_t pages = 0;
  return std::ranges::any_of(held.pages(), [&](const Page& page) {
    return !all_bits_in(page.bits, wanted.bits_at(page.key)) && ++pages > kMostPagesOfOthers;
  });
}

// Visits each block's byte in the heap's shadow.
template <void (*Visit)(uint8_t&)>
void for_each_heap_block(const BlockSet& blocks) {
  const std::span<const Page> pages = blocks.heap.pages();
  workers::for_each(pages.size(), kPagesPerBatch, [&](size_t index) {
    const Page& page = pages[index];
    uint8_t* const bytes = &heap::byte_of(page.key);
    page.for_each(kEverywhere,
                  [bytes](Address start) { Visit(bytes[start % kPageSpan / heap::kAlignment]); });
  });
}

BlockSet blocks_of(const BlockSet& all, std::span<const Segment> segments) {
  std::vector<Address> starts;
  starts.reserve(segments.size());
  for (const Segment& segment : segments) starts.push_back(segment.host.start);
  return all.starting_at(AddressSet::of(std::move(starts)));
}

}  // namespace

Residents::Residents(Device& device) : device_(device), table_(device, map_) {
  heap::add_watcher();
}

BlockSet Residents::hold(const BlockSet& blocks, std::span<const Address> landmarks) {
  const BlockSet arriving = counts_.unheld(blocks);
  std::vector<Range> ranges = join(arriving);
  std::vector<Address> barriers = others_among(arriving, ranges);
  if (!barriers.empty()) ranges = join(arriving, barriers);

  const std::vector<Segment> borrowed = find_borrowed(device_, arriving, ranges);
  const BlockSet borrowed_blocks = blocks_of(arriving, borrowed);
  BlockSet placed = arriving - borrowed_blocks;
  if (!borrowed.empty()) {
    for (const Segment& segment : borrowed) barriers.push_back(segment.host.start);
    std::ranges::sort(barriers);
    ranges = join(placed, barriers);
  }
  // The new blocks are not counted yet, so an old segment keeps no part for their sake.
  place(placed, ranges);
  if (is_observed()) {
    placed.for_each(kEverywhere, [&](Range block) {
      ferry_observe_placed_(block, map_.at_host(block.start)->to_device(block.start));
    });
  }
  for (const Segment& segment : borrowed) {
    device_.retain(segment.host);
    map_.insert(segment, first_held());
  }
  borrowed_ = borrowed_ | borrowed_blocks;
  counts_.add(blocks);
  last_cover_ = {placed, std::move(ranges)};
  for_each_heap_block<heap::watch>(arriving);
  try {
    table_.enter(placed, std::move(barriers), landmarks);
  } catch (...) {
    release(blocks, false);
    throw;
  }
  return placed;
}

void Residents::release(const BlockSet& blocks, bool bring_back) {
  const BlockSet leaving = counts_.held_once(blocks);
  const std::vector<Range> ranges =
      leaving == last_cover_.blocks ? last_cover_.ranges : cover(leaving, join(leaving));
  if (is_observed()) leaving.for_each(kEverywhere, ferry_observe_leaving_);
  counts_.subtract(blocks);
  if (heap::may_unwatch()) for_each_heap_block<heap::unwatch>(leaving);
  vacate(ranges, bring_back);
}

void Residents::release_freed(std::span<const BlockSet> references,
                              std::span<const Range> extents) {
  for (const BlockSet& blocks : references) counts_.subtract(blocks);
  vacate(extents, false);
}

void Residents::make_present(Range block) {
  table_.enter_late(block);
}

BlockSet Residents::without_borrowed(const BlockSet& blocks) const {
  return blocks - borrowed_;
}

std::vector<Piece> Residents::pieces(const BlockSet& blocks) const {
  if (blocks.empty()) return {};
  if (blocks == last_cover_.blocks) return pieces(last_cover_.ranges);
  std::vector<Range> ranges = join(blocks);
  if (!has_many_others(counts_.near(ranges).heap, blocks.heap))
    return pieces(cover(blocks, std::move(ranges)));
  // Going around each of so many would take longer than moving them too.
  std::vector<Piece> wide = pieces(within_segments(blocks, std::move(ranges), {}));
  for (Piece& piece : wide) piece.has_holes = true;
  return wide;
}

// Ranges that each lie in one segment, and take in no other held block.
std::vector<Range> Residents::cover(const BlockSet& blocks, std::vector<Range> joined) const {
  std::vector<Address> others = others_among(blocks, joined);
  last_cover_ = {blocks, within_segments(blocks, std::move(joined), std::move(others))};
  return last_cover_.ranges;
}

std::vector<Range> Residents::within_segments(const BlockSet& blocks, std::vector<Range> joined,
                                              std::vector<Address> barriers) const {
  for (const Range range : joined) {
    map_.for_each(range, [&](const Segment& segment) {
      if (segment.host.start > range.start) barriers.push_back(segment.host.start);
    });
  }
  std::ranges::sort(barriers);
  return barriers.empty() ? std::move(joined) : join(blocks, barriers);
}

std::vector<Piece> Residents::pieces(std::span<const Range> ranges) const {
  std::vector<Piece> result;
  result.reserve(ranges.size());
  const Segment* last = nullptr;
  for (const Range range : ranges) {
    const auto add = [&](const Segment& segment) {
      if (is_shared(segment.host.start, segment.device)) return;
      const Range part{std::max(range.start, segment.host.start),
                       std::min(range.end, segment.host.end)};
      result.push_back({part, segment.to_device(part.start),
                        part.end == segment.host.end ? segment.padding : 0,
                        segment.allocation.get()});
      last = &segment;
    };
    if (last && last->host.contains(range)) {
      add(*last);
    } else {
      map_.for_each(range, add);
    }
  }
  return result;
}

// The starts of the held blocks that lie within the ranges but are not among these blocks.
std::vector<Address> Residents::others_among(const BlockSet& blocks,
                                             std::span<const Range> ranges) const {
  std::vector<Address> starts;
  (counts_.near(ranges).heap - blocks.heap)
      .within(ranges)
      .for_each(kEverywhere, [&](Address start) { starts.push_back(start); });
  return starts;
}

// Lays the ranges out one after another, in one allocation.
void Residents::place(const BlockSet& blocks, std::span<const Range> ranges) {
  if (ranges.empty()) return;
  std::vector<size_t> offsets;
  size_t end = 0;
  for (const Range range : ranges) {
    end += kSegmentMargin;
    // A block on its own gets the alignment that kernels read fastest.
    const bool is_one_block = blocks.find(range.start) == range;
    const size_t misalignment = is_one_block ? 0 : range.start % kDeviceAlignment;
    offsets.push_back(round_up(end, kDeviceAlignment) + misalignment);
    // The spare byte keeps a pointer past one segment's end out of the next.
    end = offsets.back() + range.size() + 1;
  }
  offsets.push_back(end);

  const auto allocation = std::make_shared<Allocation>(device_, end + kDeviceAlignment);
  const Address base = round_up(allocation->start(), kDeviceAlignment);
  const AddressMap::FirstBlock first_block = first_held();
  for (size_t i = 0; i < ranges.size(); ++i) {
    const size_t padding = offsets[i + 1] - offsets[i] - ranges[i].size();
    map_.insert({ranges[i], base + offsets[i], padding, allocation}, first_block);
  }
}

void Residents::vacate(std::span<const Range> ranges, bool bring_back) {
  last_cover_ = {};
  borrowed_ = borrowed_ - counts_.unheld(borrowed_);
  const std::vector<Range> split_runs = table_.leave(ranges, counts_);
  const AddressMap::FirstBlock first_block = first_held();
  for (const Range range : ranges) {
    map_.for_each(range, [&](const Segment& segment) {
      const bool is_unheld = !segment.allocation && !counts_.holds(segment.host);
      if (is_unheld) device_.release(segment.host, bring_back);
    });
    map_.prune(range, first_block);
  }
  table_.enter_again(split_runs, ranges, counts_);
}

AddressMap::FirstBlock Residents::first_held() const {
  return [this](Range range) { return counts_.first_in(range); };
}

}  // namespace ferry
