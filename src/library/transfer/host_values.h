// Keeps what belongs to the host safe from a copy back: unfollowed pointers, and host state such as
// reference counts. It notes them when it is made, and puts them right when it ends, even if the copy has failed.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"
#include "transfer/address_map.h"

namespace ferry {

class HostValues {
 public:
  // Guards what lies in these ranges, which are sorted and disjoint.
  HostValues(Graph& graph, std::span<const Range> ranges, bool guards_kept, const AddressMap& map);
  ~HostValues();
  HostValues(const HostValues&) = delete;
  HostValues& operator=(const HostValues&) = delete;

 private:
  void note_state(std::span<const Range> state, std::span<const Range> ranges);

  const AddressMap& map_;
  std::vector<std::pair<Unfollowed*, Address>> pointers_;
  std::vector<Range> state_ranges_;
  std::vector<std::byte> state_;
};

}  // namespace ferry
