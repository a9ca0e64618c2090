#include "checker/frontend/clang/scalars.h"

#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {
namespace {

using namespace clang;

bool only_reads(const Stmt* code, const Decl* variable) {
  if (!code) return true;
  const auto* cast = dyn_cast<ImplicitCastExpr>(code);
  if (cast && cast->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(cast->getSubExpr()->IgnoreParens()))
    return true;
  if (const auto* name = dyn_cast<DeclRefExpr>(code)) return name->getDecl() != variable;
  return llvm::all_of(code->children(),
                      [&](const Stmt* child) { return only_reads(child, variable); });
}

// A runtime call that maps it takes its address.
bool may_be_mapped(const Stmt* code, const Decl* variable) {
  if (!code) return false;
  const auto* address = dyn_cast<UnaryOperator>(code);
  if (address && address->getOpcode() == UO_AddrOf && !only_reads(address, variable)) return true;
  if (const auto* construct = dyn_cast<OpenACCConstructStmt>(code)) {
    for (const OpenACCClause* clause : construct->clauses()) {
      const auto* list = dyn_cast<OpenACCClauseWithVarList>(clause);
      for (const Expr* entry : list ? list->getVarList() : llvm::ArrayRef<Expr*>()) {
        if (root_declaration(entry) == variable) return true;
      }
    }
  }
  return llvm::any_of(code->children(),
                      [&](const Stmt* child) { return may_be_mapped(child, variable); });
}

}  // namespace

bool is_passed_by_value(const ValueDecl* variable, const Stmt* construct) {
  const auto* local = dyn_cast_or_null<VarDecl>(variable);
  if (!local || !local->hasLocalStorage() || local->getType()->isReferenceType()) return false;
  const auto* function = dyn_cast<FunctionDecl>(local->getDeclContext());
  return function && only_reads(construct, local) && !may_be_mapped(function->getBody(), local);
}

}  // namespace ferry::frontend
