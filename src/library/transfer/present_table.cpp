#include "transfer/present_table.h"

#include <atomic>
#include <optional>

namespace ferry {
namespace {

// Standard entries are made while the table is shorter than this.
constexpr size_t kShortTable = 128;

// An entry costs a hundred times more than sending a small block. Past this many, the short runs
// wait until a directive names them.
constexpr size_t kMostRuns = 65536;
constexpr size_t kLongRun = 4096;

Joining into_runs(std::span<const Address> barriers) {
  return {
      .widest_gap = heap::room_for_a_block() - 1, .only_empty_gaps = true, .barriers = barriers};
}

// Nothing if there are too many. It stops keeping them then, since they may be millions.
std::optional<std::vector<Range>> all_runs(const BlockSet& blocks, Joining joining) {
  // A run is asked about twice at most.
  constexpr size_t kMostQuestions = 2 * kMostRuns;
  std::atomic<size_t> asked = 0;
  joining.is_wanted = [&](Range) {
    return asked <= kMostQuestions && asked.fetch_add(1) < kMostQuestions;
  };
  std::vector<Range> runs = blocks.ranges(joining);
  if (asked > kMostQuestions || runs.size() > kMostRuns) return {};
  return runs;
}

std::vector<Range> runs_to_enter(const BlockSet& blocks, Joining joining, bool can_enter_late) {
  if (!can_enter_late) return blocks.ranges(joining);
  if (std::optional<std::vector<Range>> runs = all_runs(blocks, joining)) return *std::move(runs);
  joining.is_wanted = [](Range run) { return run.size() >= kLongRun; };
  return blocks.ranges(joining);
}

}  // namespace

void PresentTable::enter(const BlockSet& blocks, std::vector<Address> barriers,
                         std::span<const Address> landmarks) {
  // The runtime keeps attachment counts for each word of a run, and a split would lose them. So a
  // block with a landmark is a run of its own.
  if (device_.sees_directives()) landmarks = {};
  for (const Address slot : landmarks) {
    const Range block = blocks.find(slot);
    barriers.insert(barriers.end(), {block.start, block.end});
  }
  std::ranges::sort(barriers);
  for (const Range run : runs_to_enter(blocks, into_runs(barriers), device_.sees_directives())) {
    enter_run(run);
  }
}

void PresentTable::enter_late(Range block) {
  const auto next = runs_.upper_bound(block.start);
  if (next == runs_.begin() || std::prev(next)->second.end <= block.start) enter_run(block);
}

void PresentTable::enter_run(Range run) {
  const bool is_short = runs_.size() < kShortTable;
  const Device::Entry entry = is_short ? Device::Entry::kStandard : device_.quickest_entry();
  device_.map(run, map_.at_host(run.start)->to_device(run.start), entry);
  runs_.emplace_hint(runs_.end(), run.start, Run{run.end, entry});
}

void PresentTable::attach(std::span<const Address> slots) {
  if (device_.sees_directives()) return;
  for (const Address slot : slots) {
    if (!attached_.contains(slot) && device_.attach(slot)) attached_.insert(slot);
  }
}

void PresentTable::detach(const AddressSet& slots) {
  slots.for_each(kEverywhere, [&](Address slot) {
    if (attached_.erase(slot) != 0) device_.detach(slot);
  });
}

std::vector<Range> PresentTable::leave(std::span<const Range> ranges, const BlockCounts& held) {
  std::vector<Range> split_runs;
  for (const Range range : ranges) {
    forget_attachments(range);
    auto run = runs_.upper_bound(range.start);
    if (run != runs_.begin() && std::prev(run)->second.end > range.start) --run;
    while (run != runs_.end() && run->first < range.end) {
      const Range extent{run->first, run->second.end};
      // An open data region may name a block that stays. libgomp then reads the old entry at the
      // region's end, so that entry's memory must not be used again.
      std::optional<heap::KeepFreedMemory> keep_entry;
      if (held.first_in(extent) < extent.end) {
        split_runs.push_back(extent);
        keep_entry.emplace();
      }
      device_.unmap(extent.start, run->second.entry);
      keep_entry.reset();
      forget_attachments(extent);
      run = runs_.erase(run);
    }
  }
  return split_runs;
}

void PresentTable::enter_again(std::span<const Range> split_runs, std::span<const Range> left,
                               const BlockCounts& held) {
  if (split_runs.empty()) return;
  BlockSet staying = held.near(split_runs);
  staying.heap = staying.heap.within(split_runs);
  // A freed block leaves an empty gap, which its run must not close again.
  std::vector<Address> barriers;
  barriers.reserve(split_runs.size() + left.size());
  for (const Range range : split_runs) barriers.push_back(range.start);
  for (const Range range : left) barriers.push_back(range.start);
  enter(staying, std::move(barriers), {});
}

void PresentTable::forget_attachments(Range range) {
  attached_.erase(attached_.lower_bound(range.start), attached_.lower_bound(range.end));
}

}  // namespace ferry
