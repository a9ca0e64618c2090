// One thread's notes, during a walk, of what becomes the graph's Views.
#pragma once

#include <set>

#include "graph/shared_walk.h"
#include "graph/views.h"

namespace ferry {

class ViewMarker {
 public:
  explicit ViewMarker(Marker& marker) : marker_(marker) {}

  // Returns false, and notes nothing, for a block that is one array of numbers for all it says.
  bool add(const Target& target);
  void add_inner_numbers(Address block, Address place, const Type& type);
  // Adds an empty set for each type that was pointed at.
  void finish(Views& views);

  // Once all threads have finished.
  static void take(Marks& marks, const AddressSet& arrays, Views& views);

 private:
  void add_target(Address place, const Type& type);

  Marker& marker_;
  MarkBatch structured_{marker_, SharedWalk::kStructured};
  std::set<const Type*> types_;
  std::vector<Views::Neighbour> neighbours_;
  const Type* last_type_ = nullptr;
};

}  // namespace ferry
