// From the bytes that one round of a loop touches to those that the whole loop does.
#pragma once

#include "checker/placement/flow/flow.h"
#include "checker/placement/flow/signs.h"

namespace ferry::placement {

// The least run of bytes that holds a region.
struct Hull {
  Polynomial start;
  Polynomial bytes;
  bool is_exact = false;  // every byte of it is surely accessed

  // If one of these is not positive, the region is empty, and the hull may mean nothing.
  std::vector<Polynomial> counts;
  bool length_tells = true;  // then its length is not positive either
  bool is_filled = false;    // it is exact if they are all positive

  Polynomial end() const { return start + bytes; }
};

// Whether it is positive, given that its symbols are sizes.
bool is_rising(const Polynomial& stride);

// Nothing, if the region moves in another way than evenly with the counter.
std::optional<Region> swept(Region region, const std::optional<Range>& range, Time start,
                            Symbols& symbols);

// The region as the code around the step sees it.
std::optional<Region> seen_outside(const Region& region, const Step& step, Symbols& symbols);

// The loops around a step, from the innermost. A recursion counts as one.
std::vector<const Step*> loops_around(const Step* step);
std::vector<const Step*> loops_between(const Event& event, const Step& statement);

// The region over all rounds of the loops between the event and the statement, if each has a round.
std::optional<Region> swept_to(Region region, const Event& event, const Step& statement,
                               Symbols& symbols);

// Whether what lies at the address is the same before the statement, at the event and after it.
bool is_unchanged(const Polynomial& address, std::int64_t size, bool is_pointer, const Event& event,
                  const Step& statement, Flow& flow);

// The time since which the region has meant the same bytes.
Time since(const Region& region, const Symbols& symbols);

// What is known of the numbers in a region that is not empty.
Signs given_some_of(const Region& region, const Symbols& symbols);

Hull hull_of(const Region& region, Symbols& symbols);

// Nothing, if a repeat may run backwards, as that of `u[first + i * step]` may.
std::optional<Hull> bounds_of(const std::optional<Region>& region, Symbols& symbols);

bool contains(const Hull& outer, const Hull& inner, const Symbols& symbols);
bool are_disjoint(const Hull& left, const Hull& right, const Symbols& symbols);

}  // namespace ferry::placement
