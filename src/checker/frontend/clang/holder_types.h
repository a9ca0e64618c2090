// What a container's elements are like, which decides how much of its work can be followed.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace ferry::frontend {

// Whether a value of the type is just numbers, and is copied byte by byte.
bool is_flat(clang::QualType type);

// Whether it takes code to make one from its parts.
bool has_constructors(clang::QualType type);

// Whether the program has no code of its own that runs as a vector copies or moves such an element.
bool is_copied_quietly(clang::QualType type);

// The constructor that copies or moves such a quiet element. Null for any other.
const clang::CXXConstructorDecl* copier_of(clang::QualType type, bool moves);

}  // namespace ferry::frontend
