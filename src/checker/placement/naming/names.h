// Writes values in the names that are in scope at one site.
//
// A name is offered only if, in the site's state, it holds the very value that is wanted. So a size
// is never written with a variable that has changed since, or that another of the same name hides.
#pragma once

#include "checker/placement/usage/usage.h"
#include "checker/report/sources.h"

namespace ferry::placement {

// How a name gets from its variable to its data, so that another call of the function can be asked
// what the same text means there.
struct Route {
  const Symbol* variable = nullptr;
  std::vector<std::optional<Offsets>> steps;  // a distance, or a load

  Targets follow(Frame& frame, PointsTo& pointers) const;
};

struct Name {
  std::string text;
  std::string pointer;  // if the text is `*pointer`
  std::string array;    // if it is one of that array's elements
  Polynomial index;
  ir::Id type = 0;
  Route route;
  int members = 0;
  bool has_subscript = false;
  bool may_fault = false;      // it goes through a pointer that may be null
  bool is_call = false;        // such as v.data()
  bool is_reference = false;   // a member whose text stands for what it points at
  bool may_have_gaps = false;  // its last member is a Fortran pointer
  bool is_number = false;      // an inquiry such as size(a, 1), which has no type
};

// One dimension of a Fortran array.
struct Dimension {
  Polynomial lower;
  Polynomial extent;
  Polynomial stride;  // in bytes
};

std::vector<Dimension> dimensions_at(const Polynomial& descriptor, const ir::Type& type,
                                     State state, Memory& memory);

// Whether a derived class has a member of the same name, so that the name alone means that one.
bool is_shadowed(const ir::Type::Member& member, const ir::Type& owner);

class Names {
 public:
  Names(const Usage& usage, const report::Sources& sources, const Site& site);

  const Site& site;
  const ir::Unit& unit;

  bool is_fortran() const { return unit.language != ir::Language::kC; }
  const ir::Type& type_of(const Name& name) const { return program_.type(name.type); }

  // Whether this file has the type's definition, and not only its name.
  bool sees_whole(ir::Id type) const;

  // The variables, members and elements that begin at the address, the simplest first.
  std::vector<Name> objects_at(const Polynomial& address, int depth = 0) const;

  // The addresses at which the site's state has a pointer from the base.
  std::vector<Polynomial> holders_of(SymbolId base) const;

  // Whether no name of the program's may stand in the way of a Fortran intrinsic.
  bool sees_intrinsic(llvm::StringRef name) const;
  bool can_test_shapes() const { return sees_intrinsic("all") && sees_intrinsic("shape"); }

  std::optional<std::string> number(const Polynomial& value) const;
  Polynomial word(const Polynomial& descriptor, std::int64_t offset) const;
  Name member(Name owner, const ir::Type::Member& member) const;

 private:
  std::optional<Name> variable(const Symbol& symbol) const;
  std::optional<Name> global(const Symbol& symbol) const;
  bool is_hidden(const std::string& name, const ir::Variable* own) const;
  bool sees_constant(const Symbol& constant) const;
  void add_pointees(const Polynomial& holder, const Polynomial& address, int depth,
                    std::vector<Name>& found) const;
  void descend(Name name, const Polynomial& offset, std::vector<Name>& found) const;
  void descend_to_element(Name array, const Polynomial& first, const Polynomial& offset,
                          std::vector<Name>& found) const;
  std::optional<std::string> held(SymbolId id) const;
  std::optional<std::string> before_step(SymbolId id) const;
  std::optional<std::string> factor(SymbolId id) const;
  std::optional<std::string> operation(const Symbol& symbol) const;
  std::optional<std::string> sum(const Polynomial& value) const;

  const Usage& usage_;
  Flow& flow_;
  const ir::Program& program_;
  const report::Sources& sources_;
  mutable int open_numbers_ = 0;
};

}  // namespace ferry::placement
