// The lines of Fortran source, in free and in fixed form.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ferry::report {

struct FortranForm {
  bool is_fixed = false;
  std::size_t line_length = 0;

  bool is_directive(llvm::StringRef line) const;

  // The part of a line after any sentinel or continuation mark, and before any `&` or comment.
  // It is empty for a comment line.
  llvm::StringRef code_of(llvm::StringRef line) const;

  // Empty if it has none.
  llvm::StringRef label_of(llvm::StringRef line) const;

  // Whether the code has a `do` loop that ends at the label, and whether it may jump there.
  bool opens_loop_to(llvm::StringRef label, llvm::StringRef code) const;
  bool may_jump_to(llvm::StringRef label, llvm::StringRef code) const;

  // Continues the line on others, if it is too long.
  std::string fold(llvm::StringRef line) const;

  // Writes each word of `text` as `file` does. New words take the case of its directives, and
  // new directives their sentinel.
  std::string match_case(llvm::StringRef text, llvm::StringRef file) const;
};

}  // namespace ferry::report
