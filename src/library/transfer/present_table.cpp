#include "transfer/present_table.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <optional>

namespace ferry {
namespace {

// glibc's blocks are at least this far apart when there is room for another between them.
constexpr size_t kRoomForABlock = 40;

// Standard entries are made while the table is shorter than this.
constexpr size_t kShortTable = 128;

// An entry costs a hundred times more than sending a small block, so there is a limit to them.
constexpr size_t kMostRuns = 65536;
constexpr size_t kLongRun = 4096;

void warn_of_too_many() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::fprintf(stderr,
                 "ferry: warning: the graph lies in more than %zu separate runs of memory. Kernels "
                 "can reach all of it, but small blocks that hang from long arrays are not in the "
                 "runtime's present table. Update those with libferry, not with directives.\n",
                 kMostRuns);
  });
}

std::vector<Range> runs_to_enter(const BlockSet& blocks, std::span<const Address> barriers,
                                 std::span<const Address> landmarks) {
  Joining joining{.widest_gap = kRoomForABlock - 1, .only_empty_gaps = true, .barriers = barriers};
  // Gives up early on millions of runs. Each is asked about twice at most.
  std::atomic<size_t> asked = 0;
  joining.is_wanted = [&](Range) {
    return asked <= 2 * kMostRuns && asked.fetch_add(1) < 2 * kMostRuns;
  };
  std::vector<Range> runs = blocks.ranges(joining);
  if (asked <= 2 * kMostRuns && runs.size() <= kMostRuns) return runs;

  warn_of_too_many();
  joining.is_wanted = [&](Range run) {
    if (run.size() >= kLongRun) return true;
    const auto landmark = std::ranges::lower_bound(landmarks, run.start);
    return landmark != landmarks.end() && *landmark < run.end;
  };
  return blocks.ranges(joining);
}

}  // namespace

void PresentTable::enter(const BlockSet& blocks, std::span<const Address> barriers,
                         std::span<const Address> landmarks) {
  for (const Range run : runs_to_enter(blocks, barriers, landmarks)) {
    const bool is_short = runs_.size() < kShortTable;
    const Device::Entry entry = is_short ? Device::Entry::kStandard : device_.quickest_entry();
    device_.map(run, map_.at_host(run.start)->to_device(run.start), entry);
    runs_.emplace_hint(runs_.end(), run.start, Run{run.end, entry});
  }
}

void PresentTable::leave(std::span<const Range> ranges, const BlockCounts& held) {
  std::vector<Range> split_runs;
  for (const Range range : ranges) {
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
      run = runs_.erase(run);
    }
  }
  if (split_runs.empty()) return;

  BlockSet staying = held.near(split_runs);
  staying.heap = staying.heap.within(split_runs);
  // A freed block leaves an empty gap, which its run must not close again.
  std::vector<Address> barriers;
  barriers.reserve(split_runs.size() + ranges.size());
  for (const Range range : split_runs) barriers.push_back(range.start);
  for (const Range range : ranges) barriers.push_back(range.start);
  std::ranges::sort(barriers);
  enter(staying, barriers, {});
}

}  // namespace ferry
