// The clauses by which a Fortran kernel finds its arrays, where gfortran gets the plain ones wrong.
//
// It aborts if `present` names an array of no elements, and if a kernel has two such. `no_create`
// serves for a dummy argument under OpenACC. Otherwise a kernel that has nothing to do without the
// array's elements is left to do that on the host:
//
//     !$acc parallel loop present(u, next) if(all(shape(u) > 0))
#pragma once

#include "checker/placement/plan/plan.h"

namespace ferry::placement {

// One variable of a kernel in the source, with each launch that has it.
struct Captured {
  std::vector<std::pair<const Kernel*, const Kernel::Capture*>> launches;
  std::string spelling;
  ObjectSet objects;
  bool is_aliased = false;  // another of the kernel's variables may lead to the same data

  const Kernel& kernel() const { return *launches.front().first; }
  const Kernel::Capture& capture() const { return *launches.front().second; }
  const std::string& name() const { return spelling; }
};

// For one kernel in the source.
class Lookups {
 public:
  Lookups(const std::vector<Captured>& variables, const Usage& usage,
          const report::Sources& sources);

  const Guard& guard() const { return guard_; }

  // Returns false if the variable needs nothing unusual.
  bool add(const Captured& variable, KernelPlan& clauses) const;

 private:
  bool may_be_empty(const Captured& variable) const;
  bool is_idle_without(const Captured& variable) const;

  const Usage& usage_;
  Guard guard_;
  std::map<const Kernel*, std::vector<Polynomial>> tested_;  // the extents that the guard tests
};

// As a clause has to name it, with its namespace or class.
std::string spelling_of(const ir::Item& item, const ir::Unit& unit, const ir::Program& program);

bool is_declared_as(const Captured& variable, bool ir::Variable::* property);
bool has_launch(const Captured& variable, bool Kernel::Capture::* property);
bool is_for_gfortran(const Captured& variable, const Usage& usage);

// See Walker::may_overshoot.
bool may_overshoot(const Captured& variable, const Usage& usage);

}  // namespace ferry::placement
