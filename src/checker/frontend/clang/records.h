// Questions about structs and classes, as they are written.
#pragma once

#include "checker/frontend/clang/source_text.h"

namespace ferry::frontend {

// The innermost one whose definition holds the location.
const clang::RecordDecl* record_around(clang::SourceLocation location,
                                       const clang::DeclContext* scope);

// A field or method, which may be inherited.
const clang::ValueDecl* find_member(const clang::RecordDecl* record, llvm::StringRef name);

struct Levels {
  std::size_t pointers = 0;
  std::size_t arrays = 0;
  bool is_untyped = false;  // they lead to void, or to a template's parameter
};
Levels levels_of(clang::QualType type);

struct Naming {
  std::string name;
  ir::Span definition;  // the statement after which `name` serves at file scope; empty if none
};
Naming naming_of(const clang::RecordDecl* record, SourceText& source);

}  // namespace ferry::frontend
