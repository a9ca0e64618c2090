// One function for each programming model, each in a file of its own.
#pragma once

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

ir::Node lower_openacc(FunctionBuilder& builder, const clang::OpenACCConstructStmt* construct);

// Within a function, `declare` is a data region around the rest of its block.
ir::Node lower_openacc_declare(FunctionBuilder& builder, const clang::OpenACCDeclareDecl* declare,
                               llvm::function_ref<ir::Node()> rest_of_block);

ir::Node lower_openmp(FunctionBuilder& builder, const clang::OMPExecutableDirective* directive);

}  // namespace ferry::frontend
