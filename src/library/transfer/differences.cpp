#include "transfer/differences.h"

#include <mutex>

namespace ferry {

std::vector<Range> find_differences(const Mover& mover, const BlockSet& blocks,
                                    const Graph& graph) {
  std::vector<Range> all;
  std::mutex mutex;
  mover.read(blocks, [&](Range, Range part, const std::byte* on_device) {
    if (std::equal(on_device, on_device + part.size(), bytes_at(part.start))) return;
    std::vector<Range> found;
    for (Address at = part.start; at < part.end; ++at) {
      if (*bytes_at(at) == on_device[at - part.start]) continue;
      if (any_contains(graph.host_state, at) || any_contains(graph.kept, at)) continue;
      if (found.empty() || found.back().end != at) found.push_back({at, at});
      ++found.back().end;
    }
    const std::scoped_lock lock(mutex);
    all.insert(all.end(), found.begin(), found.end());
  });
  normalise(all, Touching::kKeptApart);
  return all;
}

}  // namespace ferry
