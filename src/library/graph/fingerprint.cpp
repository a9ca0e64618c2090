#include "graph/fingerprint.h"

#include <atomic>

#include "support/workers.h"

namespace ferry {
namespace {

constexpr size_t kPagesPerBatch = 32;
constexpr size_t kMostUnfollowed = 1024;

}  // namespace

bool has_same_links(const Graph& graph, Resolver resolver) {
  if (!graph.fingerprint || !graph.host_state.empty()) return false;
  if (graph.unfollowed.size() > kMostUnfollowed) return false;
  // A pointer to nothing may have gained a target without changing.
  for (const Unfollowed& pointer : graph.unfollowed) {
    if (read_slot(pointer.slot) != pointer.value) return false;
    if (resolver.follow(pointer.slot, *pointer.link)) return false;
  }
  std::atomic<uint64_t> total = 0;
  const std::span<const Page> pages = graph.slots.pages();
  workers::for_each(pages.size(), kPagesPerBatch, [&](size_t page) {
    uint64_t sum = 0;
    pages[page].for_each(kEverywhere,
                         [&](Address slot) { sum += fingerprint(slot, read_slot(slot)); });
    total += sum;
  });
  return total == *graph.fingerprint;
}

}  // namespace ferry
