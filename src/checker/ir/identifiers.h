// Finds the names in a source's text, in any of the languages, without parsing it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ferry::ir {

inline bool is_in_name(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

inline void for_each_name(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> visit) {
  while (!(text = text.drop_until(is_in_name)).empty()) {
    const llvm::StringRef name = text.take_while(is_in_name);
    visit(name);
    text = text.drop_front(name.size());
  }
}

inline bool has_name(llvm::StringRef text, llvm::StringRef wanted) {
  bool is_found = false;
  if (text.contains(wanted))
    for_each_name(text, [&](llvm::StringRef name) { is_found |= name == wanted; });
  return is_found;
}

}  // namespace ferry::ir
