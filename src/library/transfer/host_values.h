// Keeps what belongs to the host safe from a copy back: unfollowed pointers, and host state such as
// reference counts. It notes them before the copy, and puts them right after it.
#pragma once

#include <vector>

#include "graph/graph.h"
#include "transfer/address_map.h"

namespace ferry {

class HostValues {
 public:
  explicit HostValues(Graph& graph);

  void restore(const AddressMap& map);

 private:
  Graph& graph_;
  std::vector<Address> pointers_;
  std::vector<std::byte> state_;
};

}  // namespace ferry
