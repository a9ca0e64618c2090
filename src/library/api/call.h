// One call into libferry, from the user's words to the device.
#pragma once

#include <ferry.h>

#include <string>

#include "support/address.h"

namespace ferry {

struct Call {
  const ferry_runtime_* runtime;
  ferry_operation_ operation;
  Address root;
  Address type_tag;
  size_t root_size;
  const char* members;
  const char* root_text;
  Address caller;
};

// Throws an Error whose message is complete, member path included.
void perform(const Call& call);

}  // namespace ferry
