// One cause of accesses that the checker could not judge.
#pragma once

#include <set>
#include <string>

#include "checker/ir/node.h"

namespace ferry::report {

struct Loss {
  std::string kind;  // such as "unseen-call"
  ir::Span span;
  std::string cause;
  std::string remedy;   // may be empty
  bool is_gap = false;  // it makes the check incomplete
  std::set<std::string> objects;
  std::set<ir::Span> accesses;

  std::string message() const;
};

}  // namespace ferry::report
