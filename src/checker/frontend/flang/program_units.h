// The parts of modules, main programs and procedures in the tree.
#pragma once

#include <set>

#include <vector>

#include "checker/frontend/flang/tree.h"

namespace ferry::frontend::fortran {

struct ProgramUnit {
  const Tree* tree = nullptr;
  const Tree* outer = nullptr;  // the unit that contains it

  bool is_main() const { return tree->is("MainProgram"); }
  const Tree* specifications() const { return tree->child("SpecificationPart"); }
  const Tree* body() const { return tree->child("ExecutionPart"); }  // a module has none
  const Tree& last_statement() const { return tree->children.back(); }

  // Empty for a main program that has no `program` statement.
  Stretch heading() const;
  Stretch last_declaration() const;  // in the same file as its first and last statements
  Stretch first_statement() const;   // that is no declaration; likewise
  std::set<int> files_of_declarations() const;

  // The `contains` or `end` statement that follows its own statements.
  Stretch end_of_own_text() const;

  // Whether the place is in it, and not in a procedure that it contains.
  bool owns(const Stretch& place) const;
};

// Each comes before those that it contains.
std::vector<ProgramUnit> program_units(const Tree& program);

}  // namespace ferry::frontend::fortran
