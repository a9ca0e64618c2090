// The analysis's states as text, for those who work on the checker.
#pragma once

#include <ostream>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

// Prints what is known of the device's data before each run of a directive. `place` names a span.
void print_states(std::ostream& out, const Trace& trace,
                  llvm::function_ref<std::string(const ir::Span&)> place);

}  // namespace ferry::analysis
