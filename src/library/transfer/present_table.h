// libferry's entries in the runtime's present table. An entry covers a run: neighbouring blocks
// with nothing but the allocator's own bytes between them.
#pragma once

#include <map>
#include <vector>

#include "device/device.h"
#include "graph/block_set.h"
#include "transfer/address_map.h"
#include "transfer/block_counts.h"

namespace ferry {

// One call enters no more runs than this. An entry costs far more than sending a small block.
inline constexpr size_t kMostRuns = 16384;

class PresentTable {
 public:
  PresentTable(Device& device, const AddressMap& map) : device_(device), map_(map) {}

  // No run reaches across a barrier. The root's run is entered whatever its size.
  void enter(const BlockSet& blocks, std::span<const Address> barriers, Address root);

  // Takes out the runs that overlap these ranges, and enters anew those of their blocks that stay.
  void leave(std::span<const Range> ranges, const BlockCounts& held);

 private:
  struct Run {
    Address end;
    Device::Entry entry;
  };

  void enter_runs(const std::vector<Range>& runs, Address root);

  Device& device_;
  const AddressMap& map_;
  std::map<Address, Run> runs_;
};

}  // namespace ferry
