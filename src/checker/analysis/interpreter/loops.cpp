// Loops are followed in one of two ways.
//
// Most loops sweep over data. One pass with a symbolic counter stands for all of them, and each
// access is widened at once to the bytes that the whole loop touches.
//
// A loop such as a time loop has phases: it moves the same data again and again. Its first passes
// are followed one by one, and the rest together, from a state that holds for all of them.
//
// The blocks that a sweep allocates are one family, and `chunks[0].u` is just some member of that.
// A second run can peel the first pass off the loops over the family, which makes it a block apart.
#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/spared.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/interpreter/leftovers.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Node;
using ir::Op;

Symbol counter_symbol(LoopId loop, const Polynomial& first, const Polynomial& last) {
  return {.kind = Symbol::Kind::kCounter,
          .lowest = first,
          .highest = last,
          .loop = loop,
          .takes_all_values = true};
}

bool is_empty(const Region& region, const Prover& prover) {
  return prover.at_most(region.size, 0) ||
         llvm::any_of(region.repeats, [&](const Region::Repeat& repeat) {
           return prover.at_most(repeat.count, 0);
         });
}

bool sets_null_pointer(Trace& trace, const State& before, const State& after) {
  bool found = false;
  before.objects.for_each_difference(after.objects, [&](ObjectId id) {
    if (!trace.find(before, id) || !trace.find(after, id)) return;
    for_each_differing_cell(trace, id, before, after,
                            [&](std::int64_t, std::int64_t, const Value& old, const Value& now) {
                              found |= old.is_null() && now.is_address() && !now.may_be_null;
                            });
  });
  return found;
}

}  // namespace

class Interpreter::Loop {
 public:
  Loop(Interpreter& interpreter, const Node& node)
      : interpreter_(interpreter),
        machine_(interpreter.machine_),
        node_(node),
        memory_(interpreter.loop_memory_[&node]),
        is_counted_(node.op == Op::kCount) {}

  void run() {
    if (!(is_counted_ ? count_passes() : passes_first_test())) return;
    machine_.state.aliases.clear();
    const std::vector<Fact> facts = machine_.state.facts;
    Jumps earlier = std::exchange(interpreter_.frame().jumps, {});
    if (peels_on_request()) {
      peel();
      interpreter_.merge_jumps(earlier, std::exchange(interpreter_.frame().jumps, {}));
    }
    if (machine_.state.is_live) run_passes();
    if (machine_.state.is_live) {
      machine_.state.facts = facts;
      if (is_counted_) set_counter(passes_);
    }
    interpreter_.merge_jumps(earlier, interpreter_.frame().jumps);
    interpreter_.frame().jumps = std::move(earlier);
  }

 private:
  enum class Round : std::uint8_t {
    kLast,
    kUsual,    // it is the last if the state at the top holds for its bottom
    kNotLast,  // it has left something for another to meet
  };

  struct Bookmark {
    std::size_t events = 0;
    std::size_t functions = 0;
    Time time = 0;
    std::size_t executions = 0;
  };

  void run_passes() {
    if (known_passes_ == 1 && !node_.has(ir::kParallel)) {
      run_counted_pass(0);
    } else if ((memory_.has_phases && !machine_.kernel) || drives_program() ||
               unrolls_on_request() || !sweep()) {
      follow_phases();
    }
  }

  // The time loop of a large program would take long to show that it is no sweep.
  bool drives_program() const {
    if (!machine_.loops.empty() || machine_.kernel) return false;
    std::set<const ir::Function*> stages;
    collect_stages(node_, stages);
    return stages.size() >= limits::kStagesOfTimeLoop;
  }

  void collect_stages(const Node& code, std::set<const ir::Function*>& stages) const {
    const ir::Function* callee =
        code.op == Op::kFunction ? machine_.trace.program.function(code.value) : nullptr;
    if (callee && callee->body && interpreter_.effort.summaries.of(*callee).has_directives)
      stages.insert(callee);
    for (const Node& part : code.operands) collect_stages(part, stages);
  }

  bool unrolls_on_request() {
    if (machine_.kernel || !known_passes_ || *known_passes_ > limits::kMostPassesUnrolledAgain ||
        machine_.is_sweeping(machine_.innermost_loop()))
      return false;
    interpreter_.has_short_loops_ = true;
    return interpreter_.scenarios.is(Scenario::Kind::kUnrolled) &&
           interpreter_.work_ < 4 * limits::kLittleWork;
  }

  bool peels_on_request() const {
    return interpreter_.scenarios.is(Scenario::Kind::kPeeled) && passes_ && known_passes_ != 1 &&
           !machine_.kernel && !machine_.outermost_sweep() &&
           interpreter_.effort.family_loops.contains(&node_);
  }

  void peel() {
    run_counted_pass(0);
    first_ = apply(machine_, Op::kAdd, first_, Value::integer(stride_));
    passes_ = *passes_ - 1;
    known_passes_ = machine_.symbols.value_of(*passes_);
  }

  Bookmark bookmark() const {
    return {machine_.trace.events.size(), interpreter_.entered().size(), machine_.now(),
            machine_.trace.executions.size()};
  }

  // In a long run, the next round need not follow again the calls that were found to be right.
  void discard_since(const Bookmark& start, bool goes_round_again) {
    const bool keeps_repeats = goes_round_again && interpreter_.work_ > limits::kLongRun;
    machine_.withdraw_events(start.events, keeps_repeats);
    interpreter_.calls_.forget_since(start.time, start.functions, keeps_repeats);
    interpreter_.frame().jumps.clear();
    // Marks may still name these, but no fix starts from their states, which take much room.
    auto& executions = machine_.trace.executions;
    for (std::size_t index = start.executions; index < executions.size(); ++index)
      executions[index].before = {};
  }

  // A loop is taken to run at least once, unless it can be shown not to.
  bool count_passes() {
    counter_ = interpreter_.evaluate(node_[0][0]);
    first_ = interpreter_.read(counter_, node_[0]);
    const Value limit = interpreter_.evaluate(node_[1]);
    stride_ = interpreter_.number(node_[2]);
    if (!machine_.state.is_live) return false;
    if (!first_.is_integer() && !first_.points_somewhere()) first_ = {};
    const Value distance = apply(machine_, Op::kSubtract, limit, first_);
    if (!distance.is_integer()) return true;
    const bool falls = node_.value == 0 ? machine_.prover().less(stride_, 0) : node_.value < 0;
    const Polynomial length =
        (falls ? -distance.number : distance.number) + (node_.value == 0 ? 1 : 0);
    const Polynomial step = falls ? -stride_ : stride_;
    Fact runs{machine_.symbols.fold(length - 1), Fact::Relation::kNatural, false};
    if (machine_.prover().decide(runs) == false) return false;
    const auto whole = length.divide(step);
    passes_ = whole.remainder == 0 ? whole.quotient : quotient(machine_, length + step - 1, step);
    known_passes_ = machine_.symbols.value_of(*passes_);
    machine_.symbols.use_as_size(*passes_);
    if (!known_passes_) runs_ = runs;
    return true;
  }

  bool passes_first_test() {
    if (node_.has(ir::kBodyFirst)) return true;
    const std::vector<Fact> facts = machine_.state.facts;
    Arms arms = interpreter_.split(node_[0]);
    const bool runs = arms.taken.is_live;
    machine_.state = std::move(runs ? arms.taken : arms.not_taken);
    machine_.state.facts = facts;
    return runs;
  }

  std::int64_t counter_size() const { return node_[0].value; }

  void set_counter(const std::optional<Polynomial>& pass) {
    if (!is_counted_) return;
    const Value offset = pass ? Value::integer(*pass * stride_) : Value{};
    store(machine_, counter_, counter_size(), apply(machine_, Op::kAdd, first_, offset));
  }

  void run_counted_pass(const Polynomial& pass) {
    set_counter(pass);
    interpreter_.evaluate(node_[3]);
  }

  // Runs one pass, leaves the state that goes round again, and returns the one that stops.
  State run_pass(const Polynomial& pass) {
    if (is_counted_) {
      run_counted_pass(pass);
      if (machine_.state.is_live) set_counter(0);  // so that it does not look like a change
      return machine_.state;
    }
    interpreter_.evaluate(node_[1]);
    interpreter_.evaluate(node_[2]);
    const std::vector<Fact> facts = machine_.state.facts;
    Arms arms = interpreter_.split(node_[0]);
    machine_.state = std::move(arms.taken);
    going_on_ = std::exchange(machine_.state.facts, facts);
    return std::move(arms.not_taken);
  }

  ActiveLoop& begin(bool sweeps) {
    machine_.begin_loop(sweeps);
    ActiveLoop& loop = machine_.loops.back();
    loop.leaves_early = node_.has(ir::kLeavesEarly);
    if (node_.has(ir::kParallel) && machine_.kernel) {
      loop.parallel = interpreter_.directives_.innermost_region();
      loop.shared_before = machine_.threads_began;
    }
    if (runs_) machine_.assume(*runs_);
    return loop;
  }

  Polynomial symbolic_pass(std::int64_t first) {
    const LoopId id = machine_.innermost_loop();
    if (!passes_) return Polynomial::symbol(machine_.symbols.lost(id));
    return Polynomial::symbol(machine_.symbols.add(counter_symbol(id, first, *passes_ - 1)));
  }

  // Repeats `round` until the state at the top holds for the bottom too, and keeps only the last.
  void settle(Widener& widener, llvm::function_ref<Round()> round) {
    State top = machine_.state;
    widener.forget_known_changes(top);
    Bookmark start = bookmark();
    machine_.loops.back().first_tentative_event = start.events;
    const Value result = interpreter_.frame().result;
    for (int rounds = 0; rounds < limits::kMostRounds; ++rounds) {
      machine_.state = top;
      const Round outcome = round();
      if (outcome == Round::kLast) return;
      if (!widener.widen(top, machine_.state) && outcome == Round::kUsual) return;
      discard_since(start, true);
      machine_.loops.back().shared_uses.clear();
      interpreter_.frame().result = result;
      if (rounds < limits::kPatientRounds) continue;
      widener.lose_unsettled(top);
      start = bookmark();
    }
    throw TooComplex{};
  }

  // Returns false, with nothing done, if the loop turns out to have phases.
  bool sweep() {
    const State before = machine_.state;
    const Bookmark start = bookmark();
    const unsigned operations = machine_.data_operations;
    const Time began = machine_.tick();
    const std::size_t families = interpreter_.families_.size();
    begin(true);
    const Polynomial pass = symbolic_pass(0);
    State after;
    Widener widener(machine_, machine_.loops.back(), memory_.changing);
    if (passes_) widener.count_by(pass);
    bool is_sweep = true;
    bool is_first_round = true;
    settle(widener, [&] {
      after = run_pass(pass);
      const bool is_first = std::exchange(is_first_round, false);
      is_sweep = machine_.kernel || machine_.data_operations == operations ||
                 machine_.loops.back().walks_data;
      if (!is_sweep && leaves_new_blocks_mapped(before, after, began)) {
        if (is_first && allocates_only_once(before, pass)) return Round::kLast;
        is_sweep = true;
      }
      // A walk along a list shows only in the second round.
      return is_sweep || !is_counted_ ? Round::kUsual : Round::kLast;
    });
    if (passes_) widener.finish(after, *passes_);
    const ActiveLoop& loop = machine_.loops.back();
    if (is_sweep &&
        (loop.walks_data || loop.walks_family || interpreter_.families_.size() > families))
      interpreter_.effort.family_loops.insert(&node_);
    machine_.loops.pop_back();
    if (is_sweep) {
      machine_.state = std::move(after);
      if (!machine_.is_sweeping(machine_.innermost_loop()))
        allow_for_earlier_passes(machine_, start.events);
      return true;
    }
    memory_.has_phases = true;
    machine_.state = before;
    discard_since(start, false);
    return false;
  }

  bool leaves_new_blocks_mapped(const State& before, const State& after, Time began) const {
    bool found = false;
    before.objects.for_each_difference(after.objects, [&](ObjectId id) {
      const ObjectState* object = after.objects.find(id);
      found |= object && object->born > began && !object->mappings.empty() &&
               !machine_.trace.objects[id].is_saved;
    });
    return found;
  }

  // In `if (!sum) sum = calloc(n, 8)` the second pass makes no block, so there is no family.
  bool allocates_only_once(const State& before, const Polynomial& pass) {
    const State after_first = machine_.state;
    if (!after_first.is_live || !sets_null_pointer(machine_.trace, before, after_first))
      return false;
    const Bookmark start = bookmark();
    const Time began = machine_.tick();
    Jumps jumps = std::exchange(interpreter_.frame().jumps, {});
    run_pass(pass);
    const bool is_once =
        machine_.state.is_live && !leaves_new_blocks_mapped(before, machine_.state, began);
    discard_since(start, false);
    interpreter_.frame().jumps = std::move(jumps);
    machine_.state = after_first;
    return is_once;
  }

  void follow_phases() {
    const auto depth =
        llvm::count_if(machine_.loops, [](const ActiveLoop& loop) { return !loop.sweeps; });
    const bool is_nested = depth >= 2;
    const bool unrolls =
        unrolls_on_request() || (known_passes_ && depth < limits::kDeepestPeeling &&
                                 *known_passes_ <= (is_nested ? 2 : limits::kMostPassesUnrolled));
    begin(false);
    before_phases_ = machine_.state;
    // Each pass that is followed by itself doubles the work of all the loops within.
    const bool peels = depth < limits::kDeepestPeeling;
    int period = peels ? 0 : 1;
    int done = 0;
    const std::uint64_t work_before = interpreter_.work_;
    while (unrolls ? done < *known_passes_
                   : (peels && done < (is_nested ? 1 : 2)) ||
                         (period == 0 && done < limits::kLongestRotation)) {
      Jumps earlier = std::exchange(interpreter_.frame().jumps, {});
      State stopped = run_pass(done++);
      if (unrolls || !machine_.state.is_live)
        interpreter_.merge_jumps(interpreter_.frame().jumps, earlier);
      if (!machine_.state.is_live || done == known_passes_) {
        machine_.state = std::move(stopped);
        machine_.loops.pop_back();
        return;
      }
      if (period == 0 && moved_pointers(machine_.trace, before_phases_, machine_.state).empty())
        period = done;
      if (done == 1 && depth == 0 && is_long(interpreter_.work_ - work_before))
        return follow_one_more_pass();
    }
    follow_later_passes(done, std::max(period, 1));
    machine_.loops.pop_back();
  }

  bool is_long(std::uint64_t work_of_pass) const {
    return work_of_pass > std::max(limits::kLongPass, interpreter_.effort.budget.ample_work() / 4);
  }

  // A fixed point would cost too much. With the program's counters unknown, one pass still takes in
  // the steps that only some passes make, and meets what the first pass has left behind.
  void follow_one_more_pass() {
    drop_spared();
    std::vector<std::pair<Value, std::int64_t>> counters;
    machine_.state.objects.for_each_difference(before_phases_.objects, [&](ObjectId id) {
      if (!machine_.trace.find(machine_.state, id) || !machine_.trace.find(before_phases_, id))
        return;
      for_each_differing_cell(
          machine_.trace, id, before_phases_, machine_.state,
          [&](std::int64_t offset, std::int64_t size, const Value& /*before*/, const Value& now) {
            if (now.is_integer() && offset == 0) counters.emplace_back(Value::address(id), size);
          });
    });
    for (const auto& [address, size] : counters)
      store(machine_, address, size, Value::integer(machine_.lost()));
    interpreter_.frame().jumps.clear();
    State stopped = run_pass(symbolic_pass(1));
    machine_.state = std::move(stopped);
    machine_.record_gap(machine_.keep({LossKind::kUnsettledLoop}));
    machine_.loops.pop_back();
  }

  // If the loop rotates pointers, a round is one full turn, and it ends at one point of the turn.
  void follow_later_passes(int done, int period) {
    const int turn = known_passes_ ? *known_passes_ % period : choose_turn(period);
    const Polynomial first = symbolic_pass(done);
    drop_spared();
    State after;
    Widener widener(machine_, machine_.loops.back(), memory_.changing);
    Leftovers leftovers;
    int rounds = 0;
    Time began = 0;
    settle(widener, [&] {
      const State top = machine_.state;
      began = machine_.tick();
      leftovers.add_to(machine_);
      Leftovers latest;
      Jumps kept;
      ++rounds;
      for (int pass = 0; pass < period; ++pass) {
        interpreter_.frame().jumps.clear();
        State stopped = run_pass(period == 1 ? first : symbolic_pass(done));
        if ((done + pass + 1) % period == turn) {
          after = std::move(stopped);
          kept = std::move(interpreter_.frame().jumps);
        }
        if (period == 1 && rounds < limits::kRoundsWithLeftovers)
          latest = Leftovers(machine_, {top, began, first, going_on_});
        if (machine_.state.is_live) stand_for_all_passes(machine_.state);
      }
      interpreter_.frame().jumps = std::move(kept);
      return std::exchange(leftovers, latest).is_like(latest) ? Round::kUsual : Round::kNotLast;
    });
    keep_marks_of_last_pass(after, began);
    stand_for_all_passes(after);
    for (auto& [label, state] : interpreter_.frame().jumps) stand_for_all_passes(state);
    machine_.state = std::move(after);
  }

  // What was spared in one of the first passes says nothing of a later one.
  void drop_spared() {
    for (const ObjectId object : changed_in_phases(machine_.state)) {
      if (!machine_.state.objects.find(object)) continue;
      const ObjectState* before = before_phases_.objects.find(object);
      ObjectState older = before ? *before : ObjectState{};
      Spared before_loop = Spared::take_from(older);
      ObjectState& now = machine_.edit(object);
      Spared::take_from(now).take_common(before_loop).add_to(now);
    }
  }

  int choose_turn(int period) {
    if (period == 1) return 0;
    if (interpreter_.scenarios.is(Scenario::Kind::kRotated)) return 1;
    interpreter_.scenarios.offer_rotation();
    return 0;
  }

  // In `update self(x(k)); kernel(x(1:k - 1))`, a later pass may clear what an earlier one has marked.
  // So only the last pass's marks are sure to be left.
  void keep_marks_of_last_pass(State& state, Time began) {
    const auto varies = [&](SymbolId symbol) { return varies_by_pass(symbol); };
    edit_changed_marks(state, [&](Marks& marks) {
      std::erase_if(marks, [&](Mark& mark) {
        const Time cleared = marks.last_cleared[static_cast<std::size_t>(mark.kind)];
        if (cleared < began || cleared > mark.site.time || !mark.region.any_symbol(varies))
          return false;
        const Region last = in_last_pass(mark.region);
        if (!last.any_symbol(varies)) mark.region = last;
        return is_empty(mark.region, machine_.prover());
      });
    });
  }

  Region in_last_pass(Region region) const {
    const auto set_last = [&](Polynomial& number) {
      for (const SymbolId id : number.symbols()) {
        const Symbol& symbol = machine_.symbols[id];
        if (symbol.kind == Symbol::Kind::kCounter && symbol.loop == machine_.innermost_loop())
          number = number.substitute(id, *symbol.highest);
      }
    };
    set_last(region.start);
    set_last(region.size);
    for (Region::Repeat& repeat : region.repeats) set_last(repeat.count);
    return region;
  }

  // What one symbolic pass did to its own part of an array, the loop has done to all the parts.
  void stand_for_all_passes(State& state) {
    const auto varies = [&](SymbolId symbol) { return varies_by_pass(symbol); };
    edit_changed_marks(state, [&](Marks& marks) {
      for (Mark& mark : marks) {
        mark.region = analysis::sweep(mark.region, varies, {}, machine_.symbols);
        for (Region& exception : mark.exceptions)
          exception = analysis::sweep(exception, varies, {}, machine_.symbols);
      }
    });
  }

  bool varies_by_pass(SymbolId symbol) const {
    return machine_.symbols[symbol].loop >= machine_.innermost_loop();
  }

  std::vector<ObjectId> changed_in_phases(const State& state) const {
    std::vector<ObjectId> changed;
    state.objects.for_each_difference(before_phases_.objects,
                                      [&](ObjectId object) { changed.push_back(object); });
    return changed;
  }

  void edit_changed_marks(State& state, llvm::function_ref<void(Marks&)> edit) const {
    for (const ObjectId object : changed_in_phases(state)) {
      const ObjectState* found = state.objects.find(object);
      if (found && !found->marks.empty()) edit(state.objects.edit(object, *found).marks);
    }
  }

  Interpreter& interpreter_;
  Machine& machine_;
  const Node& node_;
  LoopMemory& memory_;
  bool is_counted_;
  Value counter_;
  Value first_;
  Polynomial stride_;
  std::optional<Polynomial> passes_;
  std::optional<std::int64_t> known_passes_;
  std::optional<Fact> runs_;
  State before_phases_;
  std::vector<Fact> going_on_;  // what the last test showed, where it passed
};

void Interpreter::run_loop(const Node& node) {
  Loop(*this, node).run();
}

// The caller ends the loop that this begins, once it has swept the item.
Value Interpreter::each(const Node& node) {
  const Polynomial first = number(node[0]);
  const Polynomial count = number(node[1]);
  machine_.symbols.use_as_size(count);
  const LoopId loop = machine_.begin_loop(true);
  return Value::integer(
      first + Polynomial::symbol(machine_.symbols.add(counter_symbol(loop, 0, count - 1))));
}

}  // namespace ferry::analysis
