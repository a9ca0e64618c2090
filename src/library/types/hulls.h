// The structs that a pointer may really lead into. C code passes a `Shape*` for a
// `struct Polygon { Shape base; double* x; }`, and an intrusive list links its items by a member.
// Each such struct of the program is a *hull* of the type that it holds.
#pragma once

#include <elfutils/libdw.h>

#include <functional>
#include <vector>

#include "types/type.h"

namespace ferry {

struct Hull {
  const Type* type;
  size_t offset;      // of the part within it
  bool is_inherited;  // through C++ base classes alone
};

// Gives the program's structs that have a direct member or base of about this type.
using FindHolders = std::function<std::vector<const Type*>(const Type& part)>;

// At any depth, but not through arrays or unions.
std::vector<Hull> find_hulls(const Type& part, const FindHolders& find_holders);

}  // namespace ferry
