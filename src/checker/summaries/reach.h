// Where an analysis can start, and which functions it can then come to.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "checker/summaries/call_graph.h"

namespace ferry::summaries {

// The functions from which a directive can be reached, callers before their callees.
std::vector<const ir::Function*> possible_roots(const ir::Program& program, CallGraph& calls);

// The roots, and all that they or the initial values of globals may call or point to.
std::vector<const ir::Function*> reach_of(llvm::ArrayRef<const ir::Function*> roots,
                                          const ir::Program& program, CallGraph& calls);

}  // namespace ferry::summaries
