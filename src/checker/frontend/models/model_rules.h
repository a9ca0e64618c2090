// What OpenACC and OpenMP have in common. The files of this folder hold the rules of the two
// models that are the same in every language, so that each front end only has to read its syntax.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <string>
#include <vector>

#include "checker/ir/build.h"
#include "checker/ir/directive.h"

namespace ferry::frontend {

// A clause, without its expressions.
struct ClauseOutline {
  std::string name;                // as clause_name() gives it
  std::vector<std::string> words;  // its modifiers and keywords, such as "always" and "to"
  std::size_t index = 0;           // by which the front end knows it

  bool says(llvm::StringRef word) const { return llvm::is_contained(words, word); }
};

struct Outline {
  std::string name;  // such as "target teams loop"
  std::vector<ClauseOutline> clauses;
  ir::Span span;
  ir::Span extent;

  auto all(llvm::StringRef clause) const {
    return llvm::make_filter_range(
        clauses, [clause](const ClauseOutline& candidate) { return candidate.name == clause; });
  }
  bool has(llvm::StringRef clause) const { return !all(clause).empty(); }
  bool says(llvm::StringRef clause, llvm::StringRef word) const {
    return llvm::any_of(all(clause), [&](const ClauseOutline& one) { return one.says(word); });
  }

  // Whether its name has one of the words.
  bool is_any(std::initializer_list<llvm::StringRef> words) const {
    return llvm::any_of(llvm::split(name, ' '),
                        [&](llvm::StringRef word) { return llvm::is_contained(words, word); });
  }
};

// Flang's names for clauses have no underscores, so none has.
inline std::string clause_name(std::string written) {
  std::erase(written, '_');
  return written;
}

// What the directives around some code mean for it.
struct Nesting {
  const ir::Directive* kernel = nullptr;
  std::size_t depth_in_kernel = 0;   // how many are open, from the kernel on
  bool kernel_shares_loops = false;  // see OpenDirectiveBase::loops_are_parallel
  bool has_team = false;             // any of them does
  bool is_in_league = false;         // the innermost is_league
};

// A directive whose body is being lowered.
struct OpenDirectiveBase {
  ir::Directive directive;
  bool loops_are_parallel = false;  // a loop directive within it shares out its iterations
  bool is_league = false;           // it starts teams, but not their threads
};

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
