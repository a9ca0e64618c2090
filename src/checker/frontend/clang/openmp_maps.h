// OpenMP's map, to and from clauses, with their mappers and iterators.
#pragma once

#include <vector>

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

std::vector<ir::Item> lower_maps(FunctionBuilder& builder,
                                 const clang::OMPExecutableDirective* code);

// Adds what default mappers add to a kernel's implicit mappings, once its body has been lowered.
void apply_default_mappers(FunctionBuilder& builder, OpenDirective& kernel);

}  // namespace ferry::frontend
