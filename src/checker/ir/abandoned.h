// OpenACC's `shape` and `policy` directives, which were proposed for deep copy and never adopted.
#pragma once

#include <string>
#include <vector>

#include "checker/ir/node.h"

namespace ferry::ir {

struct Abandoned {
  // One member that the directive names.
  struct Entry {
    Span span;
    std::string member;
    std::string clause;                // as written; "include" for the list after `shape`
    std::vector<std::string> extents;  // "lower:length" for each level, as libferry takes them
    bool is_pointer = false;
    std::string fault;  // what is wrong with it; `member` is then what it may have meant, if any
  };

  Span span;
  bool is_policy = false;
  std::string name;  // empty for the type's default
  std::vector<Entry> entries;

  Id type = 0;  // that holds the directive; 0 if none does
  std::string type_name;
  Span definition;  // what libferry's declarations can follow; empty if they cannot name the type
};

// The `<name>` by which a data clause picks a shape or policy.
struct Invocation {
  Span span;
  std::string name;
};

}  // namespace ferry::ir
