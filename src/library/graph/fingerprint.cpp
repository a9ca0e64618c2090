#include "graph/fingerprint.h"

#include <atomic>

#include "support/workers.h"

namespace ferry {
namespace {

constexpr size_t kPagesPerBatch = 32;
constexpr size_t kMostUnfollowed = 1024;

}  // namespace

bool fingerprint_decides(const Graph& graph, Resolver resolver) {
  if (!graph.fingerprint || graph.unfollowed.size() > kMostUnfollowed) return false;
  // A pointer to nothing may have gained a target without changing.
  for (const Unfollowed& pointer : graph.unfollowed) {
    if (read_slot(pointer.slot) != pointer.value) return false;
    if (resolver.follow(pointer.slot, *pointer.link)) return false;
  }
  return true;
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
