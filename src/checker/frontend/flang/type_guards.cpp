#include "checker/frontend/flang/type_guards.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <limits>

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;

const DerivedType* type_in(const Tree& guard) {
  const Tree* named = guard.find("DerivedTypeSpec");
  return named ? named->type.derived : nullptr;
}

bool takes_extensions(FunctionBuilder& builder, const Tree& guard) {
  const std::string text = builder.source.text(builder.source.span(guard), "class");
  return llvm::StringRef(text).ltrim(" \t0123456789").starts_with_insensitive("class");
}

Node has_type(FunctionBuilder& builder, const Place& selector, const DerivedType& type) {
  const DataType named{.category = Category::kDerived, .derived = &type};
  return ir::make(Op::kEqual, selector.dynamic_class, ir::constant(builder.types.class_id(named)));
}

// A type that this file cannot see may extend the guard's too.
Node has_class(FunctionBuilder& builder, const Place& selector, const DerivedType& type) {
  const DerivedType* root = &type;
  while (parent_of(*root)) root = parent_of(*root);
  std::vector<const DerivedType*> family = builder.types.extensions_of(*root);
  family.push_back(root);
  std::vector<const DerivedType*> matches = builder.types.extensions_of(type);
  matches.push_back(&type);

  Node test = ir::unknown();
  for (const DerivedType* other : family) {
    if (llvm::is_contained(matches, other)) continue;
    Node is_other = ir::make(Op::kSurely, has_type(builder, selector, *other));
    test = ir::make(Op::kAnd, ir::make(Op::kNot, std::move(is_other)), std::move(test));
  }
  for (const DerivedType* match : matches)
    test = ir::make(Op::kOr, has_type(builder, selector, *match), std::move(test));
  return test;
}

}  // namespace

int precedence_of(FunctionBuilder& builder, const Tree& guard) {
  if (guard.find("Default")) return 0;
  if (!type_in(guard) || !takes_extensions(builder, guard)) return std::numeric_limits<int>::max();
  int depth = 0;
  for (const DerivedType* type = type_in(guard); type; type = parent_of(*type)) ++depth;
  return depth;
}

Node test_of_guard(FunctionBuilder& builder, const Tree& guard, const Place& selector) {
  if (guard.find("Default")) return {};
  const DerivedType* type = type_in(guard);
  if (!type || !selector.dynamic_class) return ir::unknown();
  return (takes_extensions(builder, guard) ? has_class : has_type)(builder, selector, *type);
}

}  // namespace ferry::frontend::fortran
