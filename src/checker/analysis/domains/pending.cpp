#include "checker/analysis/domains/pending.h"

#include "checker/analysis/domains/sets.h"
#include "checker/analysis/state.h"

namespace ferry::analysis {

bool PendingWork::join_with(const PendingWork& other) {
  const auto is_done = [&](Pending& work) {
    const auto twin = llvm::find_if(other, [&](const Pending& candidate) {
      return candidate.execution->directive == work.execution->directive &&
             candidate.kind == work.kind;
    });
    if (twin != other.end()) unite(work.queues, twin->queues);
    return twin == other.end();
  };
  return std::erase_if(*this, is_done) > 0;
}

}  // namespace ferry::analysis
