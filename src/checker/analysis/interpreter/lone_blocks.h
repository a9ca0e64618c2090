// The blocks that only one of two meeting paths has. The other has not made them, has freed them, or
// has found false a condition under which they were made. A join need not weaken what is known of
// such a block, since code that uses it is on the path that has it. See also alternatives.h.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// What a join has learnt of when its blocks exist.
using Existence = std::vector<std::pair<ObjectId, Fact>>;

// One of the two paths, as it was before the join.
class Path {
 public:
  // `changed` has the objects in which the two states differ.
  Path(const Machine& machine, const State& state, const State& other,
       llvm::ArrayRef<ObjectId> changed);

  bool has(ObjectId id) const;

  // What the pointer is worth on this path.
  Value resolve(Value pointer) const;

  // Puts into `joined` an object that only this path has.
  void keep(ObjectId id, const ObjectState& object, const Path& other, State& joined) const;

  // A descriptor's class tells its alternatives apart. `pointer` and `own_class` are this path's.
  void link_to_class(const Value& pointer, const Value& own_class, const Path& other,
                     const Polynomial& joined_class, Existence& learnt) const;

 private:
  const ObjectState* find(ObjectId id) const { return machine_.trace.find(state_, id); }

  const Machine& machine_;
  const State& state_;
  std::vector<Fact> own_facts_;  // which the other path does not have
  llvm::SmallDenseSet<ObjectId> gone_;
};

// Like either(), and finds out whether the blocks are alternatives.
Value join_pointers(Machine& machine, const Path& left, const Value& first, const Path& right,
                    const Value& second, Existence& learnt);

void add_conditions(State& state, const Existence& learnt);

}  // namespace ferry::analysis
