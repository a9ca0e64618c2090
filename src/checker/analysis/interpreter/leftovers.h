// What some passes of a loop leave for the next one to meet. In
//
//     for (int step = 1; step <= 100; step++) {
//       kernel(source);
//       if (step % 10 == 0) source[0] = 1;
//     }
//
// the first passes leave nothing out of date, and the state at the top has only what holds for every
// pass. So the host's write is put there too, with the guard `(step - 1) % 10 == 0`.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// One symbolic pass of the innermost loop.
struct Pass {
  State top;
  Time began = 0;
  Polynomial number;
  std::vector<Fact> going_on;  // what holds if another pass follows
};

class Leftovers {
 public:
  Leftovers() = default;

  // The machine is at the bottom of the pass.
  Leftovers(Machine& machine, const Pass& pass);

  // The machine is at the top of the next.
  void add_to(Machine& machine) const;

  // Whether they come from the same places in the program.
  bool is_like(const Leftovers& other) const;

 private:
  std::vector<std::pair<ObjectId, Mark>> marks_;
  std::vector<std::pair<ObjectId, Pending>> work_;
};

}  // namespace ferry::analysis
