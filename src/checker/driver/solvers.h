// A main program may choose among the variants of its solver by #if:
//
//     #ifdef BLOCKED
//       solve_blocked(u);
//     #else
//       solve(u);
//     #endif
//
// One build leaves `solve_blocked` without a caller, so the program is also checked with -DBLOCKED.
#pragma once

#include <map>
#include <set>

#include "checker/driver/job.h"
#include "checker/report/sources.h"

namespace ferry::driver {

// The functions of the files that have kernels.
class Solvers {
 public:
  explicit Solvers(const std::vector<ir::Unit>& units);

  // For a main program, each set of flags that may bring in a call of a solver that it leaves out.
  std::vector<project::Flags> flags_for_calls(const project::Source& source, const ir::Unit& unit,
                                              const report::Sources& sources) const;

  // Whether such a build of the main program does call one.
  bool has_new_call(const ir::Unit& variant) const;

 private:
  using Key = std::pair<ir::Model, ir::Id>;

  std::set<Key> called_by(const ir::Unit& unit) const;
  bool is_left_out(const Key& solver, ir::Id main_file) const;

  std::map<Key, std::string> names_;  // in lower case
  std::set<Key> called_;
  std::set<Key> files_with_solver_;  // which call one, or whose main function has a kernel
};

}  // namespace ferry::driver
