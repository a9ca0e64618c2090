// Marks and queued work that some paths have dealt with, and others have not.
//
//     kernel();
//     if (step % checks == 0) update_host();
//     if (step % dumps == 0) print();
//
// The state keeps only what all paths agree on, which would lose the kernel's mark at the first
// join. So the mark is *spared*: it stays, with the conditions of a path that still has it. It
// causes a finding only if there is a witness that this path can go on to the read.
#pragma once

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// The conditions that tell one of two meeting paths from the other. Empty if they cannot be tested.
std::vector<Fact> conditions_of(const Machine& machine, const State& path, const State& other);

struct Spared {
  std::vector<Mark> marks;
  std::vector<Pending> pending;

  // Takes them out of the object, and puts them back.
  static Spared take_from(ObjectState& object);
  void add_to(ObjectState& object) &&;

  // Moves out those that both have.
  Spared take_common(Spared& other);

  // Adds what `path` has and `joined` has lost. Then makes all depend on the conditions.
  void note_dropped(const ObjectState& path, const ObjectState& joined);
  void restrict_to(const std::vector<Fact>& conditions, const Symbols& symbols);
};

}  // namespace ferry::analysis
