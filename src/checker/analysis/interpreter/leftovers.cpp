#include "checker/analysis/interpreter/leftovers.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/losses.h"

namespace ferry::analysis {
namespace {

// Puts what one pass has done in the terms of the next.
class Shift {
 public:
  Shift(Machine& machine, const Pass& pass)
      : machine_(machine),
        symbols_(machine.symbols),
        pass_(pass),
        loop_(machine.innermost_loop()) {}

  bool varies(const Region& region) const {
    return region.any_symbol([&](SymbolId id) { return symbols_[id].loop >= loop_; });
  }

  // Nothing unless the pass decides whether they hold, and another pass can follow one where they do.
  std::optional<std::vector<Fact>> of(const std::vector<Fact>& guards) {
    std::vector<Fact> lasting;
    std::vector<Fact> own;
    for (const Fact& guard : guards) {
      const LoopId loop = symbols_.loop_of(guard.subject);
      if (loop > loop_) return std::nullopt;
      (loop == loop_ ? own : lasting).push_back(guard);
    }
    if (own.empty()) return std::nullopt;
    if (llvm::all_of(own,
                     [&](const Fact& guard) { return is_testable(guard.subject, symbols_); })) {
      for (Fact& guard : own) guard.subject = a_pass_earlier(guard.subject);
      if (!have_witness(own, {}, symbols_, [](LoopId) { return true; })) return std::nullopt;
    } else {
      if (own.size() > 1 || !is_periodic(own.front())) return std::nullopt;
      own = {{machine_.lost()}};
    }
    llvm::append_range(lasting, own);
    return lasting;
  }

 private:
  Polynomial a_pass_earlier(const Polynomial& number) {
    Polynomial earlier = number;
    for (const SymbolId id : llvm::reverse(number.symbols())) {
      const Symbol& symbol = symbols_[id];
      if (symbol.loop != loop_ || symbol.option) continue;
      earlier = earlier.substitute(
          id, symbol.kind == Symbol::Kind::kCounter
                  ? pass_.number - 1
                  : Polynomial::symbol(symbols_.derived(symbol.kind, a_pass_earlier(symbol.left),
                                                        a_pass_earlier(symbol.right))));
    }
    return earlier;
  }

  // Such as `step % 10 == 0`, where the program counts the steps itself.
  bool is_periodic(const Fact& guard) const {
    const auto ids = guard.subject.symbols();
    if (ids.size() != 1 || symbols_[ids.front()].kind != Symbol::Kind::kRemainder) return false;
    const Symbol& remainder = symbols_[ids.front()];
    return !Prover(symbols_, pass_.going_on).less(remainder.left, remainder.right);
  }

  Machine& machine_;
  Symbols& symbols_;
  const Pass& pass_;
  LoopId loop_;
};

bool is_new(const Mark& mark, const ObjectState& top, const Pass& pass) {
  return reader_of(mark) && mark.site.time > pass.began &&
         llvm::none_of(top.marks, [&](const Mark& old) {
           return old.kind == mark.kind && old.region == mark.region;
         });
}

}  // namespace

Leftovers::Leftovers(Machine& machine, const Pass& pass) {
  if (!machine.state.is_live) return;
  Shift shift(machine, pass);
  const auto varies = [&](const Region& region) { return shift.varies(region); };
  machine.state.objects.for_each_difference(pass.top.objects, [&](ObjectId id) {
    const ObjectState* top = machine.trace.find(pass.top, id);
    const ObjectState* bottom = machine.state.objects.find(id);
    if (!top || !bottom || top->is_lost || top->born != bottom->born) return;
    for (const Mark& mark : bottom->marks) {
      if (!is_new(mark, *top, pass) || varies(mark.region) || llvm::any_of(mark.exceptions, varies))
        continue;
      if (auto guards = shift.of(mark.guards))
        marks_.emplace_back(id, mark).second.guards = std::move(*guards);
    }
    for (const Pending& work : bottom->pending) {
      const auto has_fixed_number = [&](const Value& queue) { return !varies({queue.number, 1}); };
      if (work.execution->site.time < pass.began || varies(work.region) ||
          !llvm::all_of(work.queues, has_fixed_number))
        continue;
      if (auto guards = shift.of(work.guards))
        work_.emplace_back(id, work).second.guards = std::move(*guards);
    }
  });
}

void Leftovers::add_to(Machine& machine) const {
  for (const auto& [id, mark] : marks_) {
    if (!machine.look(id).is_lost && machine.look(id).marks.size() < limits::kMostMarks)
      machine.edit(id).marks.push_back(mark);
  }
  for (const auto& [id, work] : work_) {
    if (machine.look(id).is_lost) continue;
    machine.edit(id).pending.push_back(work);
    if (!llvm::is_contained(machine.state.busy, id)) machine.state.busy.push_back(id);
  }
}

bool Leftovers::is_like(const Leftovers& other) const {
  const auto is_like_mark = [](const auto& left, const auto& right) {
    return left.first == right.first && left.second.kind == right.second.kind &&
           left.second.site.span == right.second.site.span;
  };
  const auto is_like_work = [](const auto& left, const auto& right) {
    return left.first == right.first && left.second.kind == right.second.kind &&
           left.second.execution->directive == right.second.execution->directive;
  };
  return std::ranges::equal(marks_, other.marks_, is_like_mark) &&
         std::ranges::equal(work_, other.work_, is_like_work);
}

}  // namespace ferry::analysis
