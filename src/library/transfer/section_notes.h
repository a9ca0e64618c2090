// Tells the ledger of a section that the runtime copies for one of the program's directives.
//
// A halo takes only a part of the tiles at its ends. Their new digests need the device's other bytes,
// since the host may have changed its own. Those are fetched once, and kept for the next step.
#pragma once

#include <map>
#include <vector>

#include "transfer/mover.h"

namespace ferry {

class SectionNotes {
 public:
  SectionNotes(const Mover& mover, Ledger& ledger) : mover_(mover), ledger_(ledger) {}

  // A send is about to begin, or a copy back has ended. Unless this may wait for the device, the
  // host's bytes stand in for the device's.
  void note(Range section, Event event, bool may_wait);

 private:
  void note_send(Range tile, Range part, uint64_t& digest);
  void note_return(Range tile, uint64_t& digest);

  const Mover& mover_;
  Ledger& ledger_;
  // By their starts. A copy holds while it has the digest that the ledger has.
  std::map<Address, std::vector<std::byte>> sent_tiles_;
};

}  // namespace ferry
