// The functions that some code may call.
#pragma once

#include "checker/summaries/call_graph.h"

namespace ferry::placement {

using Functions = llvm::SetVector<const ir::Function*>;

// With themselves, however deep the calls go.
Functions called_from(Functions functions, summaries::CallGraph& calls);
Functions called_from(const ir::Function& function, summaries::CallGraph& calls);

// Only those that it calls itself.
Functions called_by(const ir::Node& code, const summaries::CallGraph& calls);

bool has_kernels(const ir::Function* function);

}  // namespace ferry::placement
