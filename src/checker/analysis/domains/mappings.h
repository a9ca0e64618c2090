// The entries that an object surely has in the device's present table. A join keeps those that both
// paths have, with the lower counts. Counts only fall, so the join is also the widening.
#pragma once

#include "checker/analysis/memory/value.h"

namespace ferry::analysis {

// One entry of the device's present table.
struct Mapping {
  Region region;
  int structured = 0;
  int dynamic = 0;
  int graphs = 0;           // how much of the dynamic count is libferry's
  ir::Id element_type = 0;  // as libferry sees the block; 0 if that is in doubt
  bool is_permanent = false;
  bool has_known_extent = true;
  bool holds_only_pointer = false;  // made so that a member could be attached
  bool by_library = false;
  bool is_provisional = false;  // see ir::Item::provisional
  bool is_presumed = false;     // it is needed, and absent, of an array that may not exist
  Clause created_by;
  Clause entered_by;  // what last raised the dynamic count
  const Execution* raised_by = nullptr;
  const Execution* lowered_by = nullptr;

  bool is_counted() const { return structured > 0 || dynamic > 0 || is_permanent; }
};

struct Mappings : std::vector<Mapping> {
  enum class Outcome : std::uint8_t {
    kAgreed,
    kOtherHadMore,  // these are unchanged, and no longer all that there may be
    kWeakened,
  };

  Outcome join_with(const Mappings& other, const Prover& prover);
};

}  // namespace ferry::analysis
