// What a function and all that it calls can do, for when a call to it is not followed.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <unordered_map>

#include "checker/ir/program.h"

namespace ferry::analysis {

struct Effects {
  llvm::DenseSet<ir::Id> globals;          // that it names
  llvm::DenseSet<ir::Id> changed_globals;  // that it does more with than to read
  llvm::DenseSet<const ir::Function*> callees;
  bool changes_mappings = false;  // in a way that lasts, or frees
  bool calls_unseen_code = false;
};

class EffectFinder {
 public:
  explicit EffectFinder(const ir::Program& program) : program_(program) {}

  const Effects& of(const ir::Function& function);

 private:
  const Effects& own_effects(const ir::Function& function);
  void collect(const ir::Node& node, bool is_read, Effects& effects) const;

  const ir::Program& program_;
  std::unordered_map<const ir::Function*, Effects> own_;
  std::unordered_map<const ir::Function*, Effects> all_;
};

}  // namespace ferry::analysis
