// libferry's entries in the runtime's present table. An entry covers a run: neighbouring blocks
// with nothing but the allocator's own bytes between them.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "device/device.h"
#include "graph/block_set.h"
#include "transfer/address_map.h"
#include "transfer/block_counts.h"

namespace ferry {

class PresentTable {
 public:
  PresentTable(Device& device, const AddressMap& map) : device_(device), map_(map) {}

  // No run reaches across a barrier. Where libferry sees the program's directives, the short ones
  // among very many runs are left for enter_late.
  void enter(const BlockSet& blocks, std::vector<Address> barriers,
             std::span<const Address> landmarks);
  void enter_late(Range block);

  // A directive that names `mesh->cell[0:n]` attaches that pointer, and at its end would put the
  // host's address back. Where libferry cannot see that directive, an attachment of its own
  // keeps the runtime's count above zero.
  void attach(std::span<const Address> slots);
  void detach(const AddressSet& slots);

  // Takes out the runs that overlap these ranges. Returns those in which some blocks stay.
  std::vector<Range> leave(std::span<const Range> ranges, const BlockCounts& held);
  void enter_again(std::span<const Range> split_runs, std::span<const Range> left,
                   const BlockCounts& held);

 private:
  struct Run {
    Address end;
    Device::Entry entry;
  };

  void enter_run(Range run);
  void forget_attachments(Range range);

  Device& device_;
  const AddressMap& map_;
  std::map<Address, Run> runs_;
  std::set<Address> attached_;
};

}  // namespace ferry
