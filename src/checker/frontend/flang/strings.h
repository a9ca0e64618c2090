// Programs choose what to do by comparing strings. So a string's first byte holds a number that
// stands for its text, which is enough to tell whether two are equal.
#pragma once

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {

bool is_string(const Tree& expression);

// Reads the string, and gives its number.
ir::Node text_number(FunctionBuilder& builder, const Tree& expression);

ir::Node store_text_number(const Place& string, ir::Node number);

}  // namespace ferry::frontend::fortran
