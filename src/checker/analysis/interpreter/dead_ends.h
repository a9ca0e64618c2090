// The values of an option that a program refuses. After
//
//     if (scheme != 0 && scheme != 5) exit(1);
//
// the two ways on are joined, and neither's fact is kept. So the facts that led to the stop are
// remembered, and a later `if (scheme == 1)` is known to fail.
#pragma once

#include <map>

#include "checker/analysis/interpreter/call_stack.h"
#include "checker/analysis/machine.h"

namespace ferry::analysis {

class DeadEnds {
 public:
  // The program stops on the current path.
  void note(const Machine& machine, const CallStack& stack);
  // Whether the fact holds, if the program would have stopped otherwise.
  std::optional<bool> decide(const Machine& machine, const Fact& fact) const;

 private:
  bool rules_out(const Machine& machine, const Fact& fact) const;

  std::multimap<SymbolId, std::vector<Fact>> paths_;  // each about that one symbol
};

}  // namespace ferry::analysis
