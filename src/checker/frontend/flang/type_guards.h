// The guards of `select type`, as tests of the selector's dynamic class.
#pragma once

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {

// Of the guards that match, the highest is taken: `type is`, and then the nearest `class is`.
int precedence_of(FunctionBuilder& builder, const Tree& guard);

// Nothing for a default guard.
ir::Node test_of_guard(FunctionBuilder& builder, const Tree& guard, const Place& selector);

}  // namespace ferry::frontend::fortran
