// The rules of OpenMP 5.2 that are the same in every language. Threads and tasks are followed as if
// there were one of each.
#pragma once

#include "checker/frontend/models/model_rules.h"

namespace ferry::frontend::openmp {

ir::Directive blank(const Outline& outline, ir::Construct construct);

// How a kernel gets at a variable, given the word of the `defaultmap` that covers it, if any.
Implicit by_default(llvm::StringRef behaviour, bool is_aggregate);

// Says what the directive means for the loops within it.
void describe_team(OpenDirectiveBase& open, const Outline& outline);

// Whether it gives the iterations of its loop to different threads. Its own region is open.
bool shares_out_loop(const Outline& outline, const Nesting& around);

// Its own region is closed.
bool spawns_threads(const Outline& outline, const Nesting& around);

// Puts around the body of a directive that is no `target` its wait for the tasks in `dependences`,
// and its closing barrier.
ir::Node synchronized(const Outline& outline, const Nesting& around, ir::Directive dependences,
                      ir::Node body, llvm::function_ref<ir::Node(ir::Directive)> add_directive);

}  // namespace ferry::frontend::openmp
