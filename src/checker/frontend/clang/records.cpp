#include "checker/frontend/clang/records.h"

namespace ferry::frontend {
namespace {

using namespace clang;

// Invalid if there is none.
SourceLocation closing_semicolon(const RecordDecl* record) {
  const ASTContext& context = record->getASTContext();
  for (SourceLocation at = record->getEndLoc();;) {
    const std::optional<Token> next =
        Lexer::findNextToken(at, context.getSourceManager(), context.getLangOpts());
    if (!next || next->is(tok::eof)) return {};
    at = next->getLocation();
    if (next->is(tok::semi)) return at;
  }
}

// Prefers a typedef that the definition itself makes.
std::string own_name(const RecordDecl* record) {
  const ASTContext& context = record->getASTContext();
  if (const TypedefNameDecl* alias = record->getTypedefNameForAnonDecl())
    return alias->getNameAsString();
  const auto* next = dyn_cast_or_null<TypedefDecl>(record->getNextDeclInContext());
  if (next && next->getUnderlyingType()->getAsRecordDecl() == record &&
      context.getSourceManager().isPointWithin(record->getLocation(), next->getBeginLoc(),
                                               next->getEndLoc()))
    return next->getNameAsString();
  if (!record->getIdentifier() || context.getLangOpts().CPlusPlus) return record->getNameAsString();
  return (record->getKindName() + " " + record->getName()).str();
}

}  // namespace

const RecordDecl* record_around(SourceLocation location, const DeclContext* scope) {
  const SourceManager& sources = scope->getParentASTContext().getSourceManager();
  for (const Decl* declaration : scope->decls()) {
    if (const auto* pattern = dyn_cast<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    const auto* inner = dyn_cast_or_null<DeclContext>(declaration);
    if (!inner || declaration->isImplicit() || declaration->getSourceRange().isInvalid() ||
        !sources.isPointWithin(location, declaration->getBeginLoc(), declaration->getEndLoc()))
      continue;
    const RecordDecl* nested = record_around(location, inner);
    return nested ? nested : dyn_cast<RecordDecl>(inner);
  }
  return nullptr;
}

const ValueDecl* find_member(const RecordDecl* record, StringRef name) {
  for (const NamedDecl* found : record->lookup(&record->getASTContext().Idents.get(name))) {
    if (isa<FieldDecl, IndirectFieldDecl, CXXMethodDecl>(found)) return cast<ValueDecl>(found);
  }
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  if (!derived) return nullptr;
  for (const CXXBaseSpecifier& base : derived->bases()) {
    const RecordDecl* parent = base.getType()->getAsRecordDecl();
    if (const ValueDecl* inherited = parent ? find_member(parent, name) : nullptr) return inherited;
  }
  return nullptr;
}

Levels levels_of(QualType type) {
  Levels levels;
  while (type->isPointerType() || type->isArrayType()) {
    ++(type->isPointerType() ? levels.pointers : levels.arrays);
    type = type->isPointerType() ? type->getPointeeType()
                                 : type->getAsArrayTypeUnsafe()->getElementType();
  }
  levels.is_untyped = type->isVoidType() || type->isDependentType();
  return levels;
}

Naming naming_of(const RecordDecl* record, SourceText& source) {
  Naming naming{own_name(record)};
  bool can_be_named = !naming.name.empty() && !record->isDependentContext();
  while (const auto* outer = dyn_cast<RecordDecl>(record->getLexicalDeclContext())) {
    if (isa<CXXRecordDecl>(outer)) {
      can_be_named &= record->getAccess() == AS_public && !own_name(outer).empty();
      naming.name = own_name(outer) + "::" + naming.name;
    }
    record = outer;
  }
  if (naming.name.empty()) naming.name = "the struct";
  if (can_be_named && !record->getLexicalDeclContext()->isFunctionOrMethod())
    naming.definition = source.span({record->getBeginLoc(), closing_semicolon(record)});
  return naming;
}

}  // namespace ferry::frontend
