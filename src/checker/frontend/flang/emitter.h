// Gathers the code that lowering gives off, in order.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "checker/ir/node.h"

namespace ferry::frontend::fortran {

class Emitter {
 public:
  void emit(ir::Node code);
  ir::Node collect(llvm::function_ref<void()> lower);  // the code that it emits
  ir::Node let(ir::Node value);                        // works it out once
  ir::Node& last_emitted() { return code_->back(); }

 protected:
  std::vector<ir::Node>* code_ = nullptr;  // where `emit` puts it

 private:
  std::int64_t last_let_ = 0;
};

}  // namespace ferry::frontend::fortran
