#include "transfer/present_table.h"

#include <cstdio>
#include <mutex>
#include <optional>

namespace ferry {
namespace {

// glibc's blocks are at least this far apart when there is room for another between them.
constexpr size_t kRoomForABlock = 40;

// Standard entries are made while the table is shorter than this.
constexpr size_t kShortTable = 128;

void warn_of_too_many(size_t runs) {
  static std::once_flag once;
  std::call_once(once, [&] {
    std::fprintf(stderr,
                 "ferry: warning: the graph lies in %zu separate runs of memory. All are on the "
                 "device for kernels to reach, but only the %zu largest are in the runtime's "
                 "present table. Update the others with libferry, not with directives.\n",
                 runs, kMostRuns);
  });
}

// Returns the largest runs, the largest first.
std::vector<Range> most_important(const std::vector<Range>& runs, Address root) {
  std::vector<Range> chosen(std::min(runs.size(), kMostRuns));
  const auto weight = [&](Range run) { return run.contains(root) ? SIZE_MAX : run.size(); };
  std::ranges::partial_sort_copy(runs, chosen, std::greater<>{}, weight, weight);
  return chosen;
}

}  // namespace

void PresentTable::enter(const BlockSet& blocks, std::span<const Address> barriers, Address root) {
  const Joining into_runs{
      .widest_gap = kRoomForABlock - 1, .only_empty_gaps = true, .barriers = barriers};
  enter_runs(blocks.ranges(into_runs), root);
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
  for (const Range range : split_runs) barriers.push_back(range.start);
  for (const Range range : ranges) barriers.push_back(range.start);
  std::ranges::sort(barriers);
  enter(staying, barriers, 0);
}

void PresentTable::enter_runs(const std::vector<Range>& runs, Address root) {
  if (runs.size() > kMostRuns) warn_of_too_many(runs.size());
  for (const Range run : most_important(runs, root)) {
    const auto entry =
        runs_.size() < kShortTable ? Device::Entry::kStandard : device_.quickest_entry();
    device_.map(run, map_.at_host(run.start)->to_device(run.start), entry);
    runs_.emplace(run.start, Run{run.end, entry});
  }
}

}  // namespace ferry
