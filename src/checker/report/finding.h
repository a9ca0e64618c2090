// What the checker has to say about one mistake.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/ir/node.h"

namespace ferry::report {

struct Note {
  ir::Span span;  // may be empty
  std::string message;
};

// Replaces the bytes of `span`. Lines in `text` end in \n, whatever the file's lines end in.
struct Edit {
  ir::Span span;
  std::string text;

  auto operator<=>(const Edit&) const = default;
};

struct Fix {
  std::string summary;
  std::vector<Edit> edits;
  bool is_certain = false;  // it is right for every caller, path and value of a macro
  bool takes_away = false;  // a mapping, a transfer, or values that a copy back now overwrites
};

struct Finding {
  std::string rule;
  ir::Span span;
  std::string message;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  std::string function;  // that holds the span, if known
  std::string why_not_fixed;
};

}  // namespace ferry::report
