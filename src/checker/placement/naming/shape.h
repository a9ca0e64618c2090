// A graph as libferry sees it: the members of each struct that lead on to other objects.
#pragma once

#include "checker/placement/naming/datum.h"

namespace ferry::placement {

using Path = std::vector<std::string>;  // of members; empty for one that is shadowed

// One pointer of an object. Arrays, vectors and smart pointers on the way to it have no name.
struct Slot {
  Path path;         // from the object's type
  ir::Id owner = 0;  // the struct that has the last of those members
  ir::Id pointee = 0;
  Targets value;
  bool is_followed = false;  // by a kernel
};

// The object is taken for an array of the type.
std::vector<Slot> slots_of(ObjectId object, ir::Id type, const Usage& usage);

bool has_pointers(ir::Id type, const ir::Program& program);

// The members in which the targets lie, if paths from the root surely lead to all of them.
std::optional<Datum> members_holding(const Targets& targets, std::int64_t size, SymbolId base,
                                     const Root& root, const Usage& usage);

// All that an update of the paths moves, which may be more than was asked for: "patch.u" is the
// array of every patch, and "cell.v" all of `double v[3]`.
Datum members_along(const std::set<Path>& paths, SymbolId base, const Root& root,
                    const Usage& usage);

}  // namespace ferry::placement
