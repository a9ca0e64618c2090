// Which scalars a `kernels` construct only reads.
#pragma once

#include "checker/frontend/clang/clang_headers.h"

namespace ferry::frontend {

// Whether it is a local that `construct` only reads, and that no clause of its function names.
// Compilers hand such a variable to the kernel by value, though the specification says `copy`.
bool is_passed_by_value(const clang::ValueDecl* variable, const clang::Stmt* construct);

}  // namespace ferry::frontend
