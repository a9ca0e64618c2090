// What can be told from a source's text, without parsing it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <set>
#include <utility>

namespace ferry::report {

// The part that a line plays in the preprocessor's conditions.
enum class Conditional : std::uint8_t { kNone, kIf, kElse, kEnd };
Conditional conditional_of(llvm::StringRef line);

// 1 for an #if, and -1 for its end.
int nesting_of(llvm::StringRef line);

// Names and numbers, each with the character that follows it.
std::set<std::pair<llvm::StringRef, char>> words_of(llvm::StringRef text);

}  // namespace ferry::report
