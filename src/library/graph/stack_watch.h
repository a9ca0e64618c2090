// Notices that a mapped stack variable has ended, so that nothing is written to where it was.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "graph/block_set.h"
#include "graph/resolver.h"

namespace ferry {

class StackWatch {
 public:
  bool watches(Address address) const {
    const auto next = watched_.upper_bound(address);
    return next != watched_.begin() && std::prev(next)->second.block.contains(address);
  }

  // Watches those of the blocks that lie on the calling thread's stack.
  void add(std::span<const FixedBlock> blocks, const Resolver& resolver);

  // Stops watching the blocks that have ended, and returns them. Only the thread that owns a block
  // can tell. Those that are no longer mapped are dropped. The caller takes what lies `in_use` to be
  // mapped.
  std::vector<Range> take_ended(const Resolver& resolver, Range in_use,
                                const std::function<bool(Range)>& is_mapped);

 private:
  struct Watched {
    Range block;
    Address stack;  // its outermost frame
    // Together these tell one call of a function from those that take its place.
    Address frame_end;
    Address return_address;
    Variable variable;
  };

  static bool has_ended(const Watched& watched, const Resolver& resolver, Range in_use);

  std::map<Address, Watched> watched_;
};

}  // namespace ferry
