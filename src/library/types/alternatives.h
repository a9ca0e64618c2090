// std::optional and std::variant keep a dead alternative's bytes, old pointers included. This knows
// where libstdc++ and libc++ say which one lives.
#pragma once

#include "types/type.h"

namespace ferry {

// If the record is the storage of one of these, gives it a conditional inner array for each
// alternative with links, and returns true.
bool lay_out_alternatives(Type& record);

}  // namespace ferry
