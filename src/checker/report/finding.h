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
  bool is_certain = false;  // the evidence allows no other reading of what was meant
};

struct Finding {
  std::string rule;
  ir::Span span;
  std::string message;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  std::string function;  // that holds the span, if known
};

}  // namespace ferry::report
