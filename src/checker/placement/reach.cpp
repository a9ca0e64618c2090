#include "checker/placement/reach.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::placement {

Functions called_from(Functions functions, summaries::CallGraph& calls) {
  for (std::size_t index = 0; index < functions.size(); ++index)
    functions.insert_range(calls.callees(*functions[index]));
  return functions;
}

Functions called_from(const ir::Function& function, summaries::CallGraph& calls) {
  return called_from(Functions(llvm::from_range, std::array{&function}), calls);
}

Functions called_by(const ir::Node& code, const summaries::CallGraph& calls) {
  Functions found;
  summaries::for_each_node(code, [&](const ir::Node& node) {
    if (node.op == ir::Op::kCall) found.insert_range(calls.targets(node));
  });
  return found;
}

bool has_kernels(const ir::Function* function) {
  return llvm::is_contained(
      llvm::map_range(function->directives, std::mem_fn(&ir::Directive::construct)),
      ir::Construct::kKernel);
}

}  // namespace ferry::placement
