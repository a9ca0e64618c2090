// The meaning of OpenMP 5.2 directives, in every language. Threads and tasks are followed as if
// there were one of each.
#pragma once

#include "checker/frontend/models/syntax.h"

namespace ferry::frontend::openmp {

// A `device` clause that names the host has the word "host".
ir::Node lower(Syntax& syntax);

// What a `map`, `to` or `from` clause does with its entries.
ir::Item data_clause(const ClauseOutline& clause);

// On a combined construct such a clause implies map(tofrom).
bool yields_result(const ClauseOutline& clause);

}  // namespace ferry::frontend::openmp
