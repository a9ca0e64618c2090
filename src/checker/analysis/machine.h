// The abstract machine that a program runs on: the current state, and where execution stands.
// The interpreter drives it, and the other files of this folder each give it one ability.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

struct ActiveLoop {
  LoopId id = 0;
  const Step* step = nullptr;

  // One pass stands for all passes at once. Otherwise passes are followed one after another.
  bool sweeps = true;
  bool leaves_early = false;
  bool walks_data = false;  // each pass maps or uses its own block, or its own part of one
  bool walks_family = false;

  // For a table and a family, the offset at which the host finds this pass's member.
  std::map<std::pair<ObjectId, ObjectId>, Polynomial> slots;

  // For a loop whose iterations run at the same time.
  const Execution* parallel = nullptr;
  Time shared_before = 0;  // its threads share the objects born before this
  std::vector<Use> shared_uses;

  // The events from this one on may yet be withdrawn.
  std::optional<std::size_t> first_tentative_event;
};

class Machine {
 public:
  Machine(Trace& trace, bool is_scenario)
      : trace(trace), symbols(trace.symbols), is_scenario_(is_scenario) {}

  Trace& trace;
  Symbols& symbols;
  State state;
  const Step* step = nullptr;
  const Execution* kernel = nullptr;       // while device code runs
  const Execution* queued_copy = nullptr;  // while a routine such as acc_memcpy_device_async runs
  std::vector<ActiveLoop> loops;
  llvm::SetVector<ObjectId> known_as_numbers;  // a kernel has made an integer of their address
  std::vector<Event>* held_faults = nullptr;   // if set, report() only collects them there
  Time threads_began = 0;
  bool is_exclusive = false;
  unsigned data_operations = 0;  // how many directives have run
  unsigned transfers = 0;        // how many have been recorded
  unsigned faults = 0;           // how many have been recorded, or skipped as repeats
  unsigned lossy_joins = 0;      // how often meeting paths disagreed about the device's data

  Side side() const { return kernel ? Side::kDevice : Side::kHost; }
  Time tick() { return ++now_; }
  Time now() const { return now_; }
  Site site(const ir::Span& span) { return {span, step, tick()}; }
  Prover prover() const { return Prover(symbols, state.facts); }

  // An object that is not alive looks like one of which nothing is known.
  const ObjectState& look(ObjectId id) const;
  ObjectState& edit(ObjectId id) { return state.objects.edit(id, look(id)); }
  ObjectState& begin_life(ObjectId id, std::optional<Polynomial> size, bool zeroed = false);

  LoopId begin_loop(bool sweeps);
  LoopId innermost_loop() const { return loops.empty() ? 0 : loops.back().id; }
  ActiveLoop* find_loop(LoopId id);
  bool is_sweeping(LoopId id) const;
  const ActiveLoop* outermost_sweep() const;
  bool varies(SymbolId id) const { return is_sweeping(symbols[id].loop); }
  bool varies(const Polynomial& polynomial) const;
  Polynomial lost() { return Polynomial::symbol(symbols.lost(innermost_loop())); }

  Polynomial rank();  // see ir::kRank

  // The bytes that `once` comes to over all passes of the sweeping loops.
  Region swept(const Region& once) const;

  // Whether the address names one member of a family, whose state cannot be kept apart.
  bool is_one_of_many(const Value& address) const;

  // Whether host and device have one copy of the object between them.
  bool is_shared(ObjectId id) const;

  // Likewise, and clauses do nothing to it, while they do to other data.
  bool is_managed(ObjectId id) const { return !trace.program.shares_memory() && is_shared(id); }

  // See ir::Unit::infers_mappings.
  bool infers_mappings(const Execution& execution) const;

  void assume(Fact fact);

  // The choices that led here, but for those that are made anew in each pass of a sweep.
  std::vector<Fact> choices() const;
  bool is_scenario() const { return is_scenario_; }
  std::optional<Fact> premise;  // the choice that a scenario has forced

  // Whether some run surely gets here, having made these choices too. See witness.h.
  bool is_feasible(std::vector<Fact> guards) const;

  // Gives the loss a place, if it has none.
  const Loss* keep(Loss loss);

  // These leave out an event that would tell nothing new.
  void record(Event event);
  void record(const Unjudged& access);

  // The code there was not followed far enough for the host's reads to be judged.
  void record_gap(const Loss* loss, bool is_suspect = false);

  // Takes back the events from that one on. What could not be judged may be left on record.
  void withdraw_events(std::size_t first, bool keeps_unjudged);

  // Records a fault, if the path to it is credible.
  void report(Event event);

  // Assumes that a call has one of its several callees.
  void choose_callee();

  const Origin* remember(Origin origin) { return &trace.origins.emplace_back(std::move(origin)); }

 private:
  SymbolId seed_for(ObjectId id, const std::optional<Polynomial>& size);

  std::size_t count_callee_choices(std::vector<Fact> guards) const;

  std::map<std::tuple<const Loss*, ir::Span, bool>, Unjudged*> unjudged_;
  llvm::DenseSet<ObjectId> just_forgotten_;  // so another such event would add nothing
  std::set<Polynomial> callee_choices_;
  bool is_scenario_;
  std::optional<SymbolId> scalar_seed_;
  std::optional<SymbolId> rank_;
  Time now_ = 0;
  LoopId last_loop_ = 0;
};

}  // namespace ferry::analysis
