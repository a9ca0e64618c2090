// The slots whose pointers lie outside their blocks. Such an address says nothing of where it
// belongs, so it is moved into its block for the translation, and out again afterwards.
#pragma once

#include <map>

#include "graph/graph.h"

namespace ferry {

class Offsets {
 public:
  // Takes the graph's word for all of its slots.
  void set(const Graph& graph);
  void forget(const AddressSet& slots);

  // Whether `set` would change nothing.
  bool agree_with(const Graph& graph) const;

  bool empty() const { return biases_.empty(); }
  ptrdiff_t bias_at(Address slot) const;

  // These change the pointers in a buffer that stands for the slots in a host range.
  void move_in(Range slots, std::byte* buffer) const { shift(slots, buffer, 1); }
  void move_out(Range slots, std::byte* buffer) const { shift(slots, buffer, -1); }

 private:
  std::vector<Address> known_among(const AddressSet& slots) const;
  void shift(Range slots, std::byte* buffer, ptrdiff_t sign) const;

  std::map<Address, ptrdiff_t> biases_;
};

}  // namespace ferry
