#include "checker/analysis/interpreter/dead_ends.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::analysis {
namespace {

std::optional<SymbolId> only_symbol(const Fact& fact) {
  const auto symbols = fact.subject.symbols();
  return symbols.size() == 1 ? std::optional(symbols.front()) : std::nullopt;
}

// A path that has jumped past the stop may have made the same choices.
bool may_be_passed_by(const std::vector<Fact>& choices, const Machine& machine,
                      const CallStack& stack) {
  for (const Frame& frame : stack.frames()) {
    for (const State& other : llvm::make_second_range(frame.jumps)) {
      const Prover prover(machine.symbols, other.facts);
      const auto fails = [&](const Fact& choice) { return prover.decide(choice) == false; };
      if (other.is_live && llvm::none_of(choices, fails)) return true;
    }
  }
  return false;
}

}  // namespace

void DeadEnds::note(const Machine& machine, const CallStack& stack) {
  if (machine.kernel || !machine.loops.empty()) return;
  std::vector<Fact> choices = machine.choices();
  const std::optional<SymbolId> id = choices.empty() ? std::nullopt : only_symbol(choices.front());
  if (id && llvm::all_of(choices, [&](const Fact& choice) { return only_symbol(choice) == id; }) &&
      !may_be_passed_by(choices, machine, stack))
    paths_.emplace(*id, std::move(choices));
}

std::optional<bool> DeadEnds::decide(const Machine& machine, const Fact& fact) const {
  if (rules_out(machine, fact)) return false;
  return rules_out(machine, fact.negated()) ? std::optional(true) : std::nullopt;
}

bool DeadEnds::rules_out(const Machine& machine, const Fact& fact) const {
  const std::optional<SymbolId> id = only_symbol(fact);
  if (!id || !paths_.contains(*id)) return false;
  std::vector<Fact> facts = machine.state.facts;
  facts.push_back(fact);
  const Prover prover(machine.symbols, facts);
  const auto holds = [&](const Fact& choice) { return prover.decide(choice) == true; };
  return llvm::any_of(llvm::make_range(paths_.equal_range(*id)),
                      [&](const auto& path) { return llvm::all_of(path.second, holds); });
}

}  // namespace ferry::analysis
