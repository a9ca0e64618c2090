#include "checker/analysis/interpreter/scenarios.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::analysis {

std::optional<bool> Scenarios::take_forced_outcome(const ir::Node& condition) {
  if (current_.at != &condition) return std::nullopt;
  current_.at = nullptr;
  return current_.outcome;
}

// A pointer that some path has set can surely be taken not to be null.
void Scenarios::offer(const OpenChoice& choice, bool is_switch, const Symbols& symbols) {
  const auto force = [&](bool outcome) {
    const Scenario scenario{Scenario::Kind::kChoice, choice.at, outcome};
    if (!llvm::is_contained(offered_, scenario)) offered_.push_back(scenario);
  };
  const std::optional<SymbolId> tested = choice.fact.subject.as_symbol();
  if (is_switch || symbols.is_free(choice.fact.subject)) {
    force(true);
    force(false);
  } else if (tested && symbols[*tested].is_null_test) {
    force(choice.fact.relation == Fact::Relation::kNonZero);
  }
}

// One scenario serves for all the loops that rotate pointers, so it goes first.
void Scenarios::offer_rotation() {
  const Scenario rotated{Scenario::Kind::kRotated};
  if (!llvm::is_contained(offered_, rotated)) offered_.insert(offered_.begin(), rotated);
}

}  // namespace ferry::analysis
