// The data that could be moved to meet a need, from the narrowest on, with what each would cost.
#pragma once

#include "checker/placement/plan/transfer.h"
#include "checker/placement/usage/search.h"

namespace ferry::placement {

struct Option {
  Datum datum;
  double bytes = 0;
  bool is_overwritten = false;  // the host sets all of it, so it needs no fetch first
};

// How a need looks from a statement around it.
struct Outlook {
  const Step* step = nullptr;
  std::optional<Region> region;
  Time horizon = kNoHorizon;  // the start of the outermost loop within the statement
  bool is_repeated = false;
  bool is_conditional = false;
  bool has_uncounted_loop = false;
  std::vector<Polynomial> doubtful_rounds;  // of the loops that may have none
};

using RootNamer = llvm::function_ref<std::optional<Root>(const Datum& graph)>;

std::vector<Option> options_for(const Need& need, const Outlook& outlook, const Usage& usage,
                                const Groups& groups, RootNamer name_root);

Datum whole_of(SymbolId base, const Usage& usage);

}  // namespace ferry::placement
