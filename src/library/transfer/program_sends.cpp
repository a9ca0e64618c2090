#include "transfer/program_sends.h"

#include <map>
#include <set>

#include "heap/sanitizer.h"
#include "ledger/digest.h"
#include "ledger/part.h"
#include "support/workers.h"

namespace ferry::program_sends {
namespace {

constexpr size_t kTilesPerBatch = 256;

// What the device was given of one mapped section: a digest for each tile, and the bytes of those
// tiles that may be sent in part.
class Record {
 public:
  explicit Record(Range section)
      : section_(section), digests_((section.size() + kTileSize - 1) / kTileSize, kChanged) {}

  Range section() const { return section_; }

  void note_send(Range part, const Fetch& fetch) {
    const size_t first = (part.start - section_.start) / kTileSize;
    const size_t last = (part.end - 1 - section_.start) / kTileSize;
    for (const size_t index : std::set{first, last}) {
      if (part.contains(tile(index))) {
        note_whole_tile(index);
      } else {
        note_part_of_tile(index, intersection(part, tile(index)), fetch);
      }
    }
    if (last - first < 2) return;
    copies_.erase(copies_.upper_bound(first), copies_.lower_bound(last));
    workers::for_each(last - first - 1, kTilesPerBatch, [&](size_t i) {
      const Range place = tile(first + 1 + i);
      digests_[first + 1 + i] = digest_of(place, bytes_at(place.start));
    });
  }

  std::vector<std::byte> sent(const Fetch& fetch) const {
    if (digests_.size() == 1 && !copies_.empty()) return copies_.at(0);
    if (std::ranges::count(digests_, kChanged) > 0 || describes(bytes_at(section_.start)))
      return {};
    std::vector<std::byte> on_device(section_.size());
    fetch(section_, on_device.data());
    if (!describes(on_device.data())) on_device.clear();
    return on_device;
  }

 private:
  Range tile(size_t index) const {
    const Address start = section_.start + index * kTileSize;
    return {start, std::min(start + kTileSize, section_.end)};
  }

  bool describes(const std::byte* bytes) const {
    for (size_t index = 0; index < digests_.size(); ++index) {
      if (digest_of(tile(index), bytes + index * kTileSize) != digests_[index]) return false;
    }
    return true;
  }

  void note_whole_tile(size_t index) {
    const Range place = tile(index);
    if (digests_.size() > 1) {
      copies_.erase(index);
      digests_[index] = digest_of(place, bytes_at(place.start));
      return;
    }
    copies_[index].resize(place.size());
    patch(index, place);
  }

  // The host may have changed the rest of the tile, so the device must tell what it was given.
  void note_part_of_tile(size_t index, Range part, const Fetch& fetch) {
    if (digests_[index] == kChanged) return;
    if (!copies_.contains(index)) {
      std::vector<std::byte> on_device(tile(index).size());
      fetch(tile(index), on_device.data());
      if (digest_of(tile(index), on_device.data()) != digests_[index]) {
        digests_[index] = kChanged;
        return;
      }
      copies_[index] = std::move(on_device);
    }
    patch(index, part);
  }

  void patch(size_t index, Range part) {
    std::vector<std::byte>& copy = copies_[index];
    heap::sanitizer::copy_unchecked(&copy[part.start - tile(index).start], bytes_at(part.start),
                                    part.size());
    digests_[index] = digest_of(tile(index), copy.data());
  }

  Range section_;
  std::vector<uint64_t> digests_;
  std::map<size_t, std::vector<std::byte>> copies_;
};

struct Records {
  std::map<Address, Record> by_start;
  size_t size_at_last_sweep = 0;
};

// It is never destroyed, since destructors may have directives too.
Records& records() {
  static auto* const all = new Records;
  return *all;
}

void drop_absent(const IsPresent& is_present) {
  constexpr size_t kFewRecords = 64;
  auto& [all, size_at_last_sweep] = records();
  if (all.size() < 2 * size_at_last_sweep + kFewRecords) return;
  std::erase_if(all, [&](const auto& each) { return !is_present(each.first); });
  size_at_last_sweep = all.size();
}

}  // namespace

void note_mapping(Range section, const IsPresent& is_present) {
  drop_absent(is_present);
  records().by_start.insert_or_assign(section.start, Record(section));
}

void note_send(Range section, const Fetch& fetch) {
  auto& all = records().by_start;
  auto entry = all.upper_bound(section.start);
  if (entry == all.begin() || !(--entry)->second.section().contains(section)) return;
  entry->second.note_send(section, fetch);
}

std::vector<std::byte> sent_to(Range block, const Fetch& fetch) {
  const auto entry = records().by_start.find(block.start);
  if (entry == records().by_start.end() || entry->second.section() != block) return {};
  return entry->second.sent(fetch);
}

}  // namespace ferry::program_sends
