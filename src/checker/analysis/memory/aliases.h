// Follows a search such as `while (n && n->block != p) n = n->next`. Which node it ends at is not
// known, but `n->block` is then `p`. Expressions are told apart by their form.
#pragma once

#include "checker/analysis/state.h"

namespace ferry::analysis {

// Records that `load` yields `value` in this state, if that is worth knowing.
void add_alias(State& state, const ir::Function& function, const ir::Node& load,
               const Value& value);

const Value* find_alias(const State& state, const ir::Function& function, const ir::Node& load);

// Drops those that this kStore may change.
void forget_aliases(State& state, const ir::Node& store);

void join_aliases(std::vector<Alias>& aliases, const std::vector<Alias>& others);

}  // namespace ferry::analysis
