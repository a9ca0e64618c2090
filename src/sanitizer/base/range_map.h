// Values for ranges of addresses that do not overlap.
#pragma once

#include <algorithm>
#include <map>
#include <memory_resource>
#include <vector>

#include "support/address.h"

namespace ferry::sanitizer {

template <typename Value>
class RangeMap {
 public:
  struct Entry {
    Range range;
    Value value;
  };

  void insert(Range range, Value value) { by_end_[range.end] = {range, std::move(value)}; }
  void erase(Range range) { by_end_.erase(range.end); }

  size_t size() const { return by_end_.size(); }

  // The entry that holds the address, or else the next one. Null if there is none.
  const Entry* from(Address address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() ? &found->second : nullptr;
  }

  // The last entry that ends at or before the address.
  const Entry* before(Address address) const {
    const auto next = by_end_.upper_bound(address);
    return next != by_end_.begin() ? &std::prev(next)->second : nullptr;
  }

  const Entry* at(Address address) const {
    const Entry* entry = from(address);
    return entry && entry->range.contains(address) ? entry : nullptr;
  }

  // Copies, so that the caller may change the map meanwhile.
  std::vector<Entry> overlapping(Range range) const {
    std::vector<Entry> found;
    auto each = by_end_.upper_bound(range.start);
    for (; each != by_end_.end() && each->second.range.start < range.end; ++each)
      found.push_back(each->second);
    return found;
  }

 private:
  // Nodes from malloc would lie between the program's blocks, and break libferry's runs.
  std::pmr::unsynchronized_pool_resource nodes_;
  std::pmr::map<Address, Entry> by_end_{&nodes_};
};

}  // namespace ferry::sanitizer
