// Shows that some conditions can all hold in one run, by finding numbers that make them hold.
//
//     if (step % checks == 0) wait();
//     if (step % dumps == 0) read();
//
// The read can come without the wait: take step = 1, checks = 2 and dumps = 1. With 5 and 10 in place
// of the two variables there are no such numbers. Only the program's options and the counters of
// its loops may be chosen, since any other unknown may be tied to them in a way that is not seen.
#pragma once

#include "checker/analysis/algebra/prover.h"

namespace ferry::analysis {

// Whether nothing but options and counters decides the number.
bool is_testable(const Polynomial& number, const Symbols& symbols);
bool mentions_option(const Polynomial& number, const Symbols& symbols);
bool mentions_option(const Polynomial& number, std::int64_t option, const Symbols& symbols);

// `known` facts must hold too, where they can be tested. A loop that is not running has ended, and
// so its counter has its last value.
bool have_witness(std::span<const Fact> wanted, std::span<const Fact> known, const Symbols& symbols,
                  llvm::function_ref<bool(LoopId)> is_running);

}  // namespace ferry::analysis
