// The work that queues may still be doing on an object. A join keeps what neither path has
// waited for. The list only shrinks, so the join is also the widening.
#pragma once

#include "checker/analysis/memory/value.h"

namespace ferry::analysis {

// Asynchronous work that nothing has waited for.
struct Pending {
  enum class Kind : std::uint8_t { kKernelRead, kKernelWrite, kToDevice, kToHost };

  Kind kind = Kind::kKernelRead;
  Region region;
  std::vector<Value> queues;  // waiting for any of them is enough
  const Execution* execution = nullptr;
  std::vector<Fact> guards;  // if some paths have waited, those of one that has not; see spared.h
};

struct PendingWork : std::vector<Pending> {
  // Returns whether some work was dropped.
  bool join_with(const PendingWork& other);
};

}  // namespace ferry::analysis
