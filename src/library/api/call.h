// One call into libferry, from the user's words to the device.
#pragma once

#include <ferry.h>

#include <string>
#include <variant>

#include "support/address.h"

namespace ferry {

// As the macros of ferry.h describe it.
struct CRoot {
  Address address;
  size_t size;
  Address type_tag;
  Address caller;
};

struct FortranRoot {
  Address argument;
};

struct Call {
  const ferry_runtime_* runtime;
  ferry_operation_ operation;
  const char* members;
  FILE* stream;
  const char* root_text;
  std::variant<CRoot, FortranRoot> root;
};

// Throws an Error whose message is complete, member path included.
void perform(const Call& call);

// The file and line of some code, or "ferry" if they are unknown.
std::string source_line(Address code);

}  // namespace ferry
