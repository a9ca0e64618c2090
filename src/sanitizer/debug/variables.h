// The variables that the program can see at this moment, and what they lead to.
#pragma once

#include <deque>

#include "sanitizer/debug/modules.h"
#include "sanitizer/debug/object.h"

namespace ferry::sanitizer {

struct Variable {
  Object object;
  Dwarf_Die entry;

  Place declared_at() const;
};

// What it returns lasts as long as it does.
class Variables {
 public:
  explicit Variables(Frames frames) : frames_(std::move(frames)) {}

  // The one whose own storage, in a frame or in a module, holds the address.
  std::optional<Variable> holding(Address address);

  // gfortran keeps the variables that a procedure shares with those that it contains in one struct,
  // and maps all of that. It looks like a section which runs past the first of them.
  bool may_begin_shared_struct(const Variable& variable, Range section) const;

  // Whether the innermost function has one of this name, even if it is optimised away.
  bool has_local(std::string_view name) const;

  // The innermost first, and globals last.
  std::vector<Object> all();

  // The object with the shortest path that holds the address. `block_at` gives the allocation
  // around an address: a pointer into the same one serves too. The variables that a line
  // of source names come first.
  std::optional<Object> find(Address address, Range (*block_at)(Address), std::string_view line);

 private:
  std::vector<Variable> locals(const CallFrame& frame);
  Variable global(const Modules::Global& global);

  Frames frames_;
  std::deque<Evaluator> evaluators_;
};

}  // namespace ferry::sanitizer
