// Tells that a walk would find what the last one found, at a third of the cost: the same pointers
// in the same slots lead to the same blocks, unless one of those has been freed.
#pragma once

#include <cstdint>

#include "graph/graph.h"
#include "graph/resolver.h"
#include "support/product.h"

namespace ferry {

// A graph's fingerprint is the sum of these over its slots, so threads can add them in any order.
inline uint64_t fingerprint(Address slot, Address pointer) {
  constexpr uint64_t kSlotSalt = 0x9e3779b97f4a7c15;
  constexpr uint64_t kPointerSalt = 0xd1b54a32d192ed03;
  return folded_product(slot ^ kSlotSalt, pointer ^ kPointerSalt);
}

// Whether the graph's links are unchanged if its fingerprint is. May say no where finding out would
// take as long as a walk.
bool fingerprint_decides(const Graph& graph, Resolver resolver);

uint64_t fingerprint(const AddressSet& slots);

}  // namespace ferry
