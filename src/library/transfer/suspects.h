// Keeps a copy back away from blocks that only a suspect pointer has brought to the device. If that
// pointer is a leftover, the block is someone else's, and no kernel will have changed it.
#pragma once

#include <unordered_map>

#include "transfer/mover.h"

namespace ferry {

class Suspects {
 public:
  // Notes what the device now has in these blocks.
  void note(const Mover& mover, const BlockSet& blocks);
  void clear() { digests_.clear(); }

  // Those of the blocks that are on the device as they were noted.
  BlockSet unchanged(const Mover& mover, const BlockSet& blocks) const;

 private:
  std::unordered_map<Address, uint64_t> digests_;
};

}  // namespace ferry
