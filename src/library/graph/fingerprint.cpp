#include "graph/fingerprint.h"

#include <atomic>

#include "graph/guesses.h"
#include "support/workers.h"

namespace ferry {
namespace {

constexpr size_t kPagesPerBatch = 32;
constexpr size_t kMostUnfollowed = 1024;
constexpr size_t kBatchesOfWatches = 256;
constexpr size_t kFewestWatchesInBatch = 64;

}  // namespace

bool fingerprint_decides(const Graph& graph, Resolver resolver) {
  if (!graph.fingerprint || graph.unfollowed.size() > kMostUnfollowed) return false;
  // A pointer to nothing may have gained a target without changing.
  for (const Unfollowed& pointer : graph.unfollowed) {
    if (read_slot(pointer.slot) != pointer.value) return false;
    if (pointer.is_guess) continue;
    if (resolver.follow(pointer.slot, *pointer.link, {})) return false;
  }
  std::atomic<bool> is_as_before = true;
  const size_t batch = graph.watches.size() / kBatchesOfWatches + kFewestWatchesInBatch;
  workers::for_each(graph.watches.size(), batch, [&](size_t index) {
    const Watch& watch = graph.watches[index];
    if (fingerprint_of_bytes(watch.bytes) != watch.fingerprint) is_as_before = false;
  });
  return is_as_before;
}

uint64_t fingerprint(const AddressSet& slots) {
  std::atomic<uint64_t> total = 0;
  const std::span<const Page> pages = slots.pages();
  workers::for_each(pages.size(), kPagesPerBatch, [&](size_t page) {
    uint64_t sum = 0;
    pages[page].for_each(kEverywhere,
                         [&](Address slot) { sum += fingerprint(slot, read_slot(slot)); });
    total += sum;
  });
  return total;
}

}  // namespace ferry
