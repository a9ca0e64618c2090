// The sanitizer's picture of the present table. On the host's side it also keeps the mappings that
// have ended and left stale bytes behind.
#pragma once

#include <atomic>
#include <deque>

#include "sanitizer/base/range_map.h"
#include "sanitizer/memory/mapping.h"

namespace ferry::sanitizer {

using MappingPointer = std::shared_ptr<Mapping>;

class Mappings {
 public:
  // Starts to watch a new mapping, unless it is the compiler's, or the data is on another device too.
  MappingPointer add(Range host, Address device, Mapping::Origin origin, const Site* site);
  void unmap(const MappingPointer& mapping, const Site* site);
  // Clears the host's bytes of one that has ended.
  void forget_marks(const MappingPointer& mapping);
  // Drops all that is known of the mapping's bytes.
  void forget(const MappingPointer& mapping);

  // The start of a range that lies in one mapping, or in none. It seldom takes the lock.
  struct Part {
    Range range;
    Mapping* mapping;
  };
  Part first_part(Side side, Range range);

  std::vector<MappingPointer> overlapping(Side side, Range range) const;
  // Without those that have ended.
  std::vector<MappingPointer> present(Range host) const;
  // The mapping that is closest to a device address, within a range.
  MappingPointer nearest(Address device, Range within) const;
  // One of the last few that have ended.
  MappingPointer last_at(Side side, Address address) const;

  // False only if the device address is known to stand for another host address.
  bool may_be_image(Address host, Address device) const;

  // Zero if there is none.
  Address lowest_in(Range host) const;

 private:
  void take_over_remains(Mapping& mapping);
  void erase(Side side, const MappingPointer& mapping);

  std::array<RangeMap<MappingPointer>, 2> by_side_;
  std::atomic<uint64_t> generation_ = 1;
  std::deque<MappingPointer> ended_;  // a racing thread may still be looking at them
};

}  // namespace ferry::sanitizer
