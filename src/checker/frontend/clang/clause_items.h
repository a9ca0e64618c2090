// Lowers the entries of clauses, which are written alike in OpenACC and OpenMP.
#pragma once

#include <vector>

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

// The value of an expression in a clause, which Clang may have left as a place or a variable.
ir::Node clause_value(FunctionBuilder& builder, const clang::Expr* code);

// Clang gives a section no type. This gives the type of one of its elements.
clang::QualType entry_type(const clang::Expr* entry);

// The address of element 0 of an array, a pointer, or each row of a section.
ir::Node first_element(FunctionBuilder& builder, const clang::Expr* base);
ir::Node every_element(FunctionBuilder& builder, const clang::ArraySectionExpr* section);

// Completes `item`, which says what the clause does, with the data that `entry` names.
ir::Item data_item(FunctionBuilder& builder, const clang::Expr* entry, ir::Item item);

// A section such as rows[0:n][0:m] also names the tables of pointers that lead to its elements.
std::vector<ir::Item> data_items(FunctionBuilder& builder, const clang::Expr* entry,
                                 const ir::Item& item);

// Tells a kernel that `entry` is in one of its clauses, so that it is not mapped implicitly.
void note_mapped(OpenDirective& open, const clang::Expr* entry);

// Variables that stand for others in the body of a directive. They take effect all at once, since
// a clause's expressions mean the originals.
class Substitutes {
 public:
  explicit Substitutes(FunctionBuilder& builder) : builder_(builder) {}

  // `item.action` is kPrivate, kLookUp or kTrusted.
  void add(const clang::Expr* entry, ir::Item item);

  // Each thread adds to a copy of its own, and the copies go into the original at the end.
  void add_reduction(const clang::Expr* entry);

  // The counters of the first `depth` loops of a nest.
  void add_counters(const clang::Stmt* loop, std::uint64_t depth, const ir::Span& span);

  bool contains(const clang::Decl* declaration) const { return bindings_.contains(declaration); }
  void move_into(OpenDirective& open);

 private:
  FunctionBuilder& builder_;
  std::vector<ir::Item> items_;
  llvm::DenseMap<const clang::Decl*, ir::Node> bindings_;
};

}  // namespace ferry::frontend
