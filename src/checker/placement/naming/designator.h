// An access to a graph, read back as the members and subscripts that lead to it from the root.
//
// The flow has only addresses: `mesh->cell[k].state[j]` is `p + 8 * j`, where `p` was loaded from
// `q + 32 * k + 16`, and `q` from `mesh + 8`. With the root's type, that gives the selectors `[0]`,
// `cell[k]` and `state[j]` again, whichever local pointers and calls the source goes through.
#pragma once

#include "checker/placement/naming/datum.h"
#include "checker/placement/usage/needs.h"

namespace ferry::placement {

struct Subscript {
  std::optional<Polynomial> index;  // as the program counts; none if the access spans several
  std::optional<Polynomial> extent;
  bool is_uniform = false;  // all the arrays that the same members lead to have the same bounds
};

struct Selector {
  std::string member;  // empty for the root
  std::vector<Subscript> subscripts;
};

struct Designator {
  std::vector<Selector> selectors;
  bool fills_element = false;  // it surely covers all that its known subscripts select
};

// Nothing, if the way is not known, or if one of its links may change within the statement.
std::optional<Designator> designator_of(const Need& access, const Root& root, const Step& statement,
                                        const Usage& usage);

}  // namespace ferry::placement
