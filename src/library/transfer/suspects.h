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

  // Those of the blocks that are on the device as they were noted. The others are no longer suspect.
  BlockSet unchanged(const Mover& mover, const BlockSet& blocks);

 private:
  std::unordered_map<Address, uint64_t> digests_;
};

}  // namespace ferry
