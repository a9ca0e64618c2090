// The pointers in an object's device copy that hold device addresses. After a join, one that the two
// paths do not agree on only may be attached. That cannot be undone, so the join is also the widening.
#pragma once

#include <optional>

#include "checker/analysis/memory/value.h"

namespace ferry::analysis {

struct Attachment {
  Region slots;
  int count = 1;
  bool is_sure = true;  // if not, they only may be attached
  Clause made_by;
  Clause overwritten_by;        // what has since put host addresses there
  std::optional<Value> value;   // what the program stored there itself, if not the host's pointer
  ObjectId target = kNoObject;  // what the host's pointer led to then
  Site made_at;
};

struct Attachments : std::vector<Attachment> {
  using vector::vector;

  // Returns whether one that was sure no longer is.
  bool join_with(const Attachments& other);
};

}  // namespace ferry::analysis
