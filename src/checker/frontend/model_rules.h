// The rules of OpenACC and OpenMP that are the same in every language.
#pragma once

#include <llvm/ADT/StringSwitch.h>

#include <optional>

#include "checker/ir/build.h"
#include "checker/ir/directive.h"

namespace ferry::frontend {

// What a runtime's or libferry's routine does.
struct Meaning {
  ir::Construct construct = ir::Construct::kEnter;
  ir::Action action = ir::Action::kMap;
  bool to_device = false;
  bool to_host = false;
};

// The name has no prefix, and no `_async` or `_finalize`.
inline std::optional<Meaning> data_routine(llvm::StringRef name) {
  using ir::Action;
  using ir::Construct;
  return llvm::StringSwitch<std::optional<Meaning>>(name)
      .Cases({"copyin", "pcopyin", "present_or_copyin"},
             Meaning{Construct::kEnter, Action::kMap, true})
      .Cases({"create", "pcreate", "present_or_create"}, Meaning{Construct::kEnter})
      .Case("copyout", Meaning{Construct::kExit, Action::kMap, false, true})
      .Case("delete", Meaning{Construct::kExit})
      .Case("update_device", Meaning{Construct::kUpdate, Action::kUpdate, true})
      .Cases({"update_self", "update_host"},
             Meaning{Construct::kUpdate, Action::kUpdate, false, true})
      .Case("attach", Meaning{Construct::kEnter, Action::kAttach})
      .Case("detach", Meaning{Construct::kExit, Action::kAttach})
      .Default(std::nullopt);
}

// How a kernel gets at a variable that none of its clauses names.
struct Implicit {
  bool is_private = false;  // it works on a copy
  ir::Item item;            // the direction and modifiers
};

inline ir::Node* first_loop(ir::Node& code) {
  using ir::Op;
  if (code.op == Op::kCount || code.op == Op::kLoop) return &code;
  if (code.op != Op::kStatement && code.op != Op::kScope && code.op != Op::kSequence)
    return nullptr;
  for (ir::Node& part : code.operands) {
    if (ir::Node* found = first_loop(part)) return found;
  }
  return nullptr;
}

// Marks the outer `depth` loops in `body` as running their iterations at the same time.
inline void mark_parallel(ir::Node& body, std::uint64_t depth) {
  ir::Node* loop = depth > 0 ? first_loop(body) : nullptr;
  if (!loop || loop->op != ir::Op::kCount) return;
  loop->flags |= ir::kParallel;
  mark_parallel(loop->operands.back(), depth - 1);
}

}  // namespace ferry::frontend
