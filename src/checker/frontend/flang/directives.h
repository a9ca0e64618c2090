// What each programming model makes of its directives and calls.
#pragma once

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {

// openacc.cpp
ir::Node lower_openacc(FunctionBuilder& builder, const Pragma& pragma);

// The `declare` directives among the specifications make data regions around the body.
ir::Node with_declare_directives(FunctionBuilder& builder, const Tree& specifications,
                                 llvm::function_ref<ir::Node()> body);

// openmp.cpp
ir::Node lower_openmp(FunctionBuilder& builder, const Pragma& pragma);

// concurrent.cpp: gives a `do concurrent` its local variables, and its kernel if it has one.
ir::Node lower_concurrent(FunctionBuilder& builder, const Tree& control, const Tree& loop,
                          llvm::function_ref<void()> lower_loops);

// runtime_calls.cpp
std::optional<ir::Node> lower_runtime_call(FunctionBuilder& builder, const Call& call);

// Whether an OpenMP device number stands for the host.
bool is_host_device(const Tree& device);

}  // namespace ferry::frontend::fortran
