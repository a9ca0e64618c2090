#include "transfer/differences.h"

#include <mutex>

namespace ferry {

std::vector<Range> find_differences(const Mover& mover, const BlockSet& blocks,
                                    const Graph& graph) {
  std::vector<Range> all;
  std::mutex mutex;
  mover.read(blocks, [&](Range, Range part, const std::byte* on_device) {
    std::vector<Range> found;
    for_each_difference({part, on_device}, Image::of_host(part),
                        [&](Range each) { found.push_back(each); });
    if (found.empty()) return;
    const std::scoped_lock lock(mutex);
    all.insert(all.end(), found.begin(), found.end());
  });
  normalise(all, Touching::kKeptApart);
  return without(without(all, graph.host_state), graph.kept);
}

}  // namespace ferry
