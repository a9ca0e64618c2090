// libferry brings back from a whole graph only what the device has changed. After
//
//     ferry_copyin(&s);  s.step = 1;  s.a[0] = 1;  /* a kernel writes s.a[1] */  ferry_copyout(&s);
//
// the host still has its `step`, but not its `a[0]`, since an array of numbers comes back whole.
// So each block of a graph is given a type, and a kernel's write marks all that it brings back.
#pragma once

#include <map>

#include "checker/analysis/machine.h"

namespace ferry::analysis {

// What each block that the root leads to is an array of. It is 0 or absent where that is in doubt,
// as behind a `void*` or in an arena.
std::map<ObjectId, ir::Id> element_types(const Machine& machine, const Value& root, ir::Id type);

bool holds_pointers(const ir::Program& program, ir::Id type);

// The bytes that surely come back because a kernel wrote `written`, if any are known.
std::optional<Region> changed_by(const Machine& machine, const Mapping& mapping,
                                 const Region& written);

}  // namespace ferry::analysis
