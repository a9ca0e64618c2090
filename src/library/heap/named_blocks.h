// The blocks that the program has named with ferry_add_block. Walking threads only read this.
#pragma once

#include <map>

#include "support/address.h"

namespace ferry::heap {

class NamedBlocks {
 public:
  // Throws if the block overlaps another.
  void add(Range block);
  // Returns the block's extent. Throws if none starts there.
  Range remove(Address start);
  // Drops those that start in memory which is gone.
  void remove_within(Range gone);

  bool empty() const { return ends_.empty(); }
  // The block that holds this address, or an empty range.
  Range find(Address address) const;

 private:
  std::map<Address, Address> ends_;
  bool is_watching_ = false;
};

}  // namespace ferry::heap
