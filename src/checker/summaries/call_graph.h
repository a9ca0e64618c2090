// Which functions each call may lead to, through function pointers and virtual calls too.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <map>
#include <unordered_map>
#include <vector>

#include "checker/ir/program.h"

namespace ferry::summaries {

void for_each_node(const ir::Node& code, llvm::function_ref<void(const ir::Node&)> visit);

// Visits each node of the body, and of the clauses.
void for_each_node(const ir::Function& function, llvm::function_ref<void(const ir::Node&)> visit);

class CallGraph {
 public:
  explicit CallGraph(const ir::Program& program);

  // A pointer may hold any function whose address is taken, if that takes so many arguments.
  // Empty if nothing is known of the callee.
  std::vector<const ir::Function*> targets(const ir::Node& call) const;

  // With the functions whose addresses it takes, since whoever gets one may call it.
  const llvm::SetVector<const ir::Function*>& callees(const ir::Function& function);

 private:
  void note_addresses(const ir::Node& node);

  const ir::Program& program_;
  std::map<std::size_t, llvm::SetVector<const ir::Function*>> pointed_to_;  // by parameter count
  llvm::SetVector<const ir::Function*> unseen_pointed_to_;
  std::unordered_map<const ir::Function*, llvm::SetVector<const ir::Function*>> callees_;
};

}  // namespace ferry::summaries
