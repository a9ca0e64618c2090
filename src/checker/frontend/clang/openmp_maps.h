// OpenMP's map, to and from clauses, with their mappers and iterators.
#pragma once

#include <vector>

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

// Empty for any other clause.
std::vector<std::string> words_of_map(const clang::OMPClause* clause);

std::vector<ir::Item> lower_map(FunctionBuilder& builder, const clang::OMPClause* clause,
                                ir::Item meaning);

// Adds what default mappers add to a kernel's implicit mappings, once its body has been lowered.
void apply_default_mappers(FunctionBuilder& builder, OpenDirective& kernel);

}  // namespace ferry::frontend
