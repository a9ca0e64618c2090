// What a graph's pointers say about the inside of its blocks.
//
// Most blocks are one array of numbers, and need no entry here. The others hold structs, or several
// things side by side, as an arena does:
//
//     | Grid | x[0] x[1] ...  (what the host keeps for itself) | y[0] y[1] ... |
//     ^ Grid*  ^ double*                                       ^ double*
//
// The pointers' targets cut such a block into units, which a copy back judges one by one.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "support/address_set.h"
#include "types/type.h"

namespace ferry {

struct Unit {
  enum class Kind : uint8_t {
    kStructs,  // or pointers
    kArray,    // of numbers, whose end is known
    kOpen,     // numbers or unknown bytes, of which only the first are sure to be the graph's
  };

  Range extent;
  Kind kind = Kind::kOpen;
  const Type* type = nullptr;  // of the elements, if that is known
  Address target = 0;          // where the pointer to it leads
  size_t stride = 0;           // if not zero, it is many arrays of this size: the rows of a table

  // As with a pointer to an array's upper half.
  bool may_be_one_array() const { return stride != 0 && extent.size() <= 2 * stride; }
};

struct Views {
  std::map<const Type*, AddressSet> targets;  // by the type that is pointed at
  AddressSet ends;                            // of the arrays whose length is known

  // These hold the starts of blocks.
  AddressSet structured;    // with any target at all
  AddressSet shared;        // of those, the ones that a pointer takes only a part of
  AddressSet vague;         // of those, stretches of a stack and the like
  AddressSet also_numbers;  // of those, the ones with a pointer to numbers at their start

  // An arena is scanned as an array of each struct in it. Where it holds other structs too, their
  // pointers are then followed with the wrong types and policies.
  bool may_have_seeming_links = false;

  // Only during a walk: where pointers to structs lead that are only guessed at.
  struct Guess {
    Address block;
    Address place;
    const Type* type;
    bool is_whole;
  };
  std::vector<Guess> guesses;

  // Sorted and disjoint. Bytes that no pointer leads to may lie between them.
  std::vector<Unit> units_of(Range block) const;
  // Whether the graph's own bytes in a block cannot be told from others'.
  bool is_irregular(Range block) const;
  // An array behind a few ghost cells is likelier than an arena with one thing in it.
  bool is_offset_array(Range block, std::span<const Unit> units) const;
  // Whether a pointer leads to this very address, or into these bytes.
  bool has_target(Range range) const;

  Views with(const Views& other) const;
  // For these three, the ranges are sorted and disjoint.
  AddressSet targets_in(std::span<const Range> ranges) const;
  Views within(std::span<const Range> ranges) const;
  void erase(std::span<const Range> ranges);
};

}  // namespace ferry
