// One view of the many forms in which Flang holds an OpenACC or OpenMP directive.
#pragma once

#include <string>
#include <vector>

#include "checker/frontend/flang/source_text.h"
#include "checker/frontend/models/model_rules.h"

namespace ferry::frontend::fortran {

// One thing that a clause names.
struct Entry {
  const Symbol* root = nullptr;      // the variable that it starts with
  const Tree* designator = nullptr;  // null for a member of a common block
  ir::Span span;
};

struct Clause {
  std::string name;  // such as "copyin" or "usedeviceptr", whichever synonym was written
  const Tree* tree = nullptr;
  std::vector<Entry> entries;
  std::vector<const Tree*> values;  // its expressions
  std::vector<const Tree*> modifiers;

  const Tree* modifier(std::string_view word) const;  // that is or begins with the word
};

struct Pragma {
  Pragma(const Tree& construct, const SourceText& source);

  const Clause* find(std::string_view clause) const;
  Outline outline() const;

  const Tree& tree;
  std::string name;  // such as "target teams loop"
  std::vector<Clause> clauses;
  std::vector<Entry> arguments;
  std::vector<const Tree*> body;  // blocks, loops or statements
  ir::Span span;
  ir::Span extent;
};

bool is_directive(const Tree& tree);

// The variable at the start of a designator.
const Symbol* root_of(const Tree& designator);

}  // namespace ferry::frontend::fortran
