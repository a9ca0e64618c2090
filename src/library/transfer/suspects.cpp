#include "transfer/suspects.h"

#include <mutex>

#include "graph/fingerprint.h"

namespace ferry {
namespace {

// So many blocks are no accident, but a program's own way with pointers.
constexpr size_t kMostSuspects = 65536;

// A sum over words, so the parts of a block may come in any order.
uint64_t digest(Range part, const std::byte* bytes) {
  uint64_t sum = 0;
  for (Address at = part.start; at < part.end;) {
    const size_t size = std::min(kPointerSize - at % kPointerSize, part.end - at);
    uint64_t word = 0;
    std::memcpy(&word, bytes + (at - part.start), size);
    sum += fingerprint(at, word);
    at += size;
  }
  return sum;
}

std::unordered_map<Address, uint64_t> digests_on_device(const Mover& mover,
                                                        const BlockSet& blocks) {
  std::unordered_map<Address, uint64_t> digests;
  std::mutex mutex;
  mover.read(blocks, [&](Range block, Range part, const std::byte* bytes) {
    const uint64_t sum = digest(part, bytes);
    const std::scoped_lock lock(mutex);
    digests[block.start] += sum;
  });
  return digests;
}

}  // namespace

void Suspects::note(const Mover& mover, const BlockSet& blocks) {
  if (blocks.empty() || blocks.heap.size() > kMostSuspects) return;
  for (const auto& [start, sum] : digests_on_device(mover, blocks)) digests_[start] = sum;
}

BlockSet Suspects::unchanged(const Mover& mover, const BlockSet& blocks) {
  if (blocks.empty() || digests_.empty()) return {};
  std::vector<Address> starts;
  for (const auto& [start, sum] : digests_on_device(mover, blocks)) {
    const auto noted = digests_.find(start);
    if (noted == digests_.end()) continue;
    if (noted->second == sum) {
      starts.push_back(start);
    } else {
      digests_.erase(noted);
    }
  }
  return blocks.starting_at(AddressSet::of(std::move(starts)));
}

}  // namespace ferry
