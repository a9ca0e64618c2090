// Reads Clang's OpenMP directives, for models/openmp.h to lower.
#include "checker/frontend/models/openmp.h"

#include <llvm/ADT/TypeSwitch.h>

#include "checker/frontend/clang/directives.h"
#include "checker/frontend/clang/library.h"
#include "checker/frontend/clang/openmp_maps.h"
#include "checker/frontend/clang/syntax.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using namespace llvm::omp;
using ir::Node;
using Words = std::vector<std::string>;

Words words_of(const OMPClause* clause, unsigned version) {
  const auto word = [&](unsigned kind) {
    return getOpenMPSimpleClauseTypeName(clause->getClauseKind(), kind);
  };
  if (const auto* depend = dyn_cast<OMPDependClause>(clause)) {
    return depend->getModifier() ? Words{"iterator", word(depend->getDependencyKind())}
                                 : Words{word(depend->getDependencyKind())};
  }
  if (const auto* by_default = dyn_cast<OMPDefaultmapClause>(clause)) {
    const OpenMPDefaultmapClauseKind category = by_default->getDefaultmapKind();
    return {word(by_default->getDefaultmapModifier()),
            category == OMPC_DEFAULTMAP_unknown ? "all" : word(category)};
  }
  if (const auto* by_default = dyn_cast<OMPDefaultClause>(clause))
    return {word(static_cast<unsigned>(by_default->getDefaultKind()))};
  if (const auto* test = dyn_cast<OMPIfClause>(clause);
      test && test->getNameModifier() != OMPD_unknown)
    return {getOpenMPDirectiveName(test->getNameModifier(), version).str()};
  if (const auto* device = dyn_cast<OMPDeviceClause>(clause);
      device && is_host_device(device->getDevice()))
    return {"host"};
  return words_of_map(clause);
}

const Expr* expression_of(const OMPClause* clause) {
  return llvm::TypeSwitch<const OMPClause*, const Expr*>(clause)
      .Case<OMPIfClause, OMPNowaitClause>([](const auto* test) { return test->getCondition(); })
      .Case([](const OMPDeviceClause* device) { return device->getDevice(); })
      .Case([](const OMPNumThreadsClause* threads) { return threads->getNumThreads(); })
      .Default(nullptr);
}

const Stmt* body_of(const OMPExecutableDirective* code) {
  return code->hasAssociatedStmt() && !code->isStandaloneDirective() ? code->getRawStmt() : nullptr;
}

class OpenMpSyntax : public ClangSyntax {
 public:
  OpenMpSyntax(FunctionBuilder& builder, const OMPExecutableDirective* code)
      : ClangSyntax(builder, body_of(code)), code_(code) {
    const unsigned version = builder.context.getLangOpts().OpenMP;
    outline = {.name = getOpenMPDirectiveName(code->getDirectiveKind(), version).str(),
               .span = builder.source.pragma_span(code->getBeginLoc()),
               .extent = builder.source.statement_span(code)};
    std::ranges::replace(outline.name, '_', ' ');
    for (const auto& [index, clause] : llvm::enumerate(code->clauses())) {
      if (clause->isImplicit()) continue;
      outline.clauses.push_back({clause_name(getOpenMPClauseName(clause->getClauseKind()).str()),
                                 words_of(clause, version), index});
      if (openmp::yields_result(outline.clauses.back()))
        llvm::append_range(results_, listed_in(clause));
    }
  }

  std::vector<Node> values(const ClauseOutline& clause) override {
    if (const Expr* code = expression_of(written(clause))) return {clause_value(builder_, code)};
    std::vector<Node> addresses;
    for (const Expr* entry : entries(clause)) {
      const Expr* whole = entry->IgnoreParenImpCasts();
      while (const auto* section = dyn_cast<ArraySectionExpr>(whole))
        whole = section->getBase()->IgnoreParenImpCasts();
      addresses.push_back(isa<ArraySectionExpr>(entry) ? first_element(builder_, whole)
                                                       : builder_.expression(whole));
    }
    return addresses;
  }

  std::uint64_t loop_depth() const override {
    const auto* loop = dyn_cast<OMPLoopDirective>(code_);
    return loop ? loop->getLoopsNumber() : 0;
  }

  void add_data(const ClauseOutline& clause, ir::Item meaning, ir::Directive& to) override {
    llvm::append_range(to.items, lower_map(builder_, written(clause), std::move(meaning)));
  }

  void substitute_unlisted(const ir::Item& meaning) override {
    llvm::DenseSet<const Decl*> excluded;
    for (const ClauseOutline& clause : outline.clauses) {
      if (clause.name == "shared" || clause.name == "reduction")
        excluded.insert_range(llvm::map_range(entries(clause), root_declaration));
    }
    substitute_within(body_, meaning, excluded);
  }

  Node close(Node body) override {
    if (OpenDirective& closed = builder_.innermost_directive(); closed.implicit)
      apply_default_mappers(builder_, closed);
    return ClangSyntax::close(std::move(body));
  }

 private:
  const OMPClause* written(const ClauseOutline& clause) const {
    return code_->clauses()[clause.index];
  }

  static std::vector<const Expr*> listed_in(const OMPClause* clause) {
    using Entries = std::vector<const Expr*>;
    return llvm::TypeSwitch<const OMPClause*, Entries>(clause)
        .Case<OMPMapClause, OMPDependClause, OMPSharedClause, OMPPrivateClause,
              OMPFirstprivateClause, OMPLastprivateClause, OMPLinearClause, OMPReductionClause,
              OMPInReductionClause, OMPUseDevicePtrClause, OMPUseDeviceAddrClause,
              OMPIsDevicePtrClause, OMPHasDeviceAddrClause>(
            [](const auto* list) { return Entries(list->varlist_begin(), list->varlist_end()); })
        .Default(Entries());
  }

  std::vector<const Expr*> entries(const ClauseOutline& clause) const override {
    return listed_in(written(clause));
  }

  SourceRange range_of(const ClauseOutline& clause) const override {
    return {written(clause)->getBeginLoc(), written(clause)->getEndLoc()};
  }

  void complete(Capture& capture, const ValueDecl* variable) const override {
    capture.is_linked = variable && OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable);
  }

  void substitute_within(const Stmt* code, const ir::Item& meaning,
                         llvm::DenseSet<const Decl*>& excluded) {
    if (const auto* inner = dyn_cast_or_null<OMPExecutableDirective>(code);
        inner && inner->hasAssociatedStmt())
      code = inner->getRawStmt();
    if (!code) return;
    if (const auto* declared = dyn_cast<DeclStmt>(code)) excluded.insert_range(declared->decls());
    const auto* name = dyn_cast<DeclRefExpr>(code);
    if (name && isa<VarDecl>(name->getDecl()) && !excluded.contains(root_declaration(name)))
      substitutes_.add(name, meaning);
    for (const Stmt* child : code->children()) substitute_within(child, meaning, excluded);
  }

  const OMPExecutableDirective* code_;
};

}  // namespace

Node lower_openmp(FunctionBuilder& builder, const OMPExecutableDirective* directive) {
  if (const auto* choice = dyn_cast<OMPMetaDirective>(directive))
    return builder.statement(choice->getIfStmt());
  OpenMpSyntax syntax(builder, directive);
  return openmp::lower(syntax);
}

}  // namespace ferry::frontend
