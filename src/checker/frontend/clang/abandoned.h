// Reads the `acc shape` and `acc policy` directives, which Clang does not know.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <vector>

#include "checker/frontend/clang/unit_builder.h"

namespace ferry::frontend {

struct AbandonedPragma {
  struct Word {
    std::string text;
    clang::SourceLocation location;
    bool is_name = false;  // an identifier, and not a macro
    bool follows_space = false;
  };

  clang::SourceLocation start;
  std::vector<Word> words;
};

// Has the preprocessor add each to `pragmas`.
void collect_abandoned(clang::Preprocessor& preprocessor, std::vector<AbandonedPragma>& pragmas);

// Adds the directive to the unit, with whatever is wrong with the members that it names.
void read_abandoned(const AbandonedPragma& pragma, UnitBuilder& builder);

}  // namespace ferry::frontend
