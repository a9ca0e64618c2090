// What remains known where paths meet.
#pragma once

#include <map>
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

  // Lets a variable that each pass moves by the same amount be a function of `pass`.
  void count_by(const Polynomial& pass) { pass_ = pass; }

  // Gives those variables the values that they have after so many passes.
  void finish(State& state, const Polynomial& passes) const;

  // Takes in the state at the bottom. Returns whether `top` had to change.
  bool widen(State& top, const State& bottom);

  // Gives up on the objects that the last round changed.
  void lose_unsettled(State& top);

 private:
  bool is_fleeting(ObjectId id) const;
  bool widen_contents(ObjectId id, State& top, const State& bottom);
  std::optional<Value> widened(const Value& before, const Value& after, const State& top);
  bool follows_stride(const CellId& cell, const Value& before, const Value& after,
                      std::optional<Value>& change);
  Polynomial changing_number();
  bool is_changing(const Polynomial& number) const;

  Machine& machine_;
  LoopId loop_;
  bool sweeps_;
  std::set<CellId>& changing_;
  std::set<SymbolId> own_symbols_;
  std::size_t known_objects_ = ~std::size_t{0};  // at the end of the last round
  std::vector<ObjectId> changed_objects_;        // by the last round
  std::optional<Polynomial> pass_;
  std::map<CellId, Value> initial_;
  std::map<CellId, std::optional<Polynomial>> strides_;  // empty once a stride has failed
};

}  // namespace ferry::analysis
