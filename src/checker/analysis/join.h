// What remains known where paths meet.
#pragma once

#include <set>
#include <utility>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// Makes `state` hold for the paths of `other` as well.
void join(Machine& machine, State& state, const State& other);

using CellId = std::pair<ObjectId, std::int64_t>;

// Weakens the state at the top of a loop until it holds for every pass.
class Widener {
 public:
  // `changing` collects the integer variables that the loop changes, to save a round next time.
  Widener(Machine& machine, const ActiveLoop& loop, std::set<CellId>& changing)
      : machine_(machine), loop_(loop.id), sweeps_(loop.sweeps), changing_(changing) {}

  void forget_known_changes(State& top);

  // Takes in the state at the bottom. Returns whether `top` had to change.
  bool widen(State& top, const State& bottom);

 private:
  bool widen_contents(ObjectId id, State& top, const State& bottom);
  std::optional<Value> widened(const Value& before, const Value& after, const State& top);
  Polynomial changing_number();
  bool is_changing(const Polynomial& number) const;

  Machine& machine_;
  LoopId loop_;
  bool sweeps_;
  std::set<CellId>& changing_;
  std::set<SymbolId> own_symbols_;
};

}  // namespace ferry::analysis
