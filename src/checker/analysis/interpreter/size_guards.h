// Sees through the tests that only keep a data directive from naming no elements, as in
//
//     #pragma acc update self(u[1:n - 2]) if(on_device && n > 2)
//
// Where `n > 2` fails, the directive would have done nothing anyway. To follow both outcomes would
// only leave in doubt whether the data has moved, so just `on_device` is followed.
#pragma once

#include "checker/ir/directive.h"

namespace ferry::analysis {

class Interpreter;

// The part of the directive's condition that can make a difference. Null if none can.
const ir::Node* without_size_guards(const ir::Directive& directive, Interpreter& interpreter);

}  // namespace ferry::analysis
