#include "checker/frontend/flang/emitter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ferry::frontend::fortran {

using ir::Node;
using ir::Op;

void Emitter::emit(Node code) {
  if (code && code.op != Op::kConstant && code.op != Op::kRecall) code_->push_back(std::move(code));
}

Node Emitter::collect(llvm::function_ref<void()> lower) {
  std::vector<Node> code;
  const llvm::SaveAndRestore into(code_, &code);
  lower();
  return ir::sequence(std::move(code));
}

Node Emitter::let(Node value) {
  const auto is_simple = [](const Node& node) {
    return llvm::is_contained(
        {Op::kNothing, Op::kConstant, Op::kLocal, Op::kOuter, Op::kGlobal, Op::kRecall}, node.op);
  };
  if (is_simple(value) || (value.op == Op::kUnknown && value.operands.empty())) return value;
  emit(ir::make(Op::kLet, std::move(value)).valued(++last_let_));
  return ir::make(Op::kRecall).valued(last_let_);
}

}  // namespace ferry::frontend::fortran
