// The meaning of OpenMP 5.2 directives.
#include "checker/frontend/models/openmp.h"
#include "checker/frontend/clang/clause_items.h"
#include "checker/frontend/clang/directives.h"
#include "checker/frontend/clang/library.h"
#include "checker/frontend/clang/openmp_maps.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using namespace llvm::omp;
using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;

OpenMPDefaultmapClauseKind category_of(QualType type) {
  if (type->isPointerType()) return OMPC_DEFAULTMAP_pointer;
  return is_aggregate(type) ? OMPC_DEFAULTMAP_aggregate : OMPC_DEFAULTMAP_scalar;
}

Implicit by_default(OpenMPDefaultmapClauseModifier behaviour, QualType type) {
  return openmp::by_default(getOpenMPSimpleClauseTypeName(OMPC_defaultmap, behaviour),
                            is_aggregate(type));
}

Outline outline_of(FunctionBuilder& builder, const OMPExecutableDirective* code) {
  const unsigned version = builder.context.getLangOpts().OpenMP;
  Outline outline{.name = getOpenMPDirectiveName(code->getDirectiveKind(), version).str(),
                  .span = builder.source.pragma_span(code->getBeginLoc()),
                  .extent = builder.source.statement_span(code)};
  for (const OMPClause* clause : code->clauses())
    outline.clauses.push_back(clause_name(getOpenMPClauseName(clause->getClauseKind()).str()));
  return outline;
}

class OpenMpLowering {
 public:
  OpenMpLowering(FunctionBuilder& builder, const OMPExecutableDirective* code)
      : builder_(builder),
        code_(code),
        kind_(code->getDirectiveKind()),
        outline_(outline_of(builder, code)) {}

  Node lower() {
    if (isOpenMPTargetExecutionDirective(kind_)) return target();
    switch (kind_) {
      case OMPD_target_data:
        begin(Construct::kRegion);
        return builder_.close_directive(builder_.statement(body()));
      case OMPD_target_enter_data:
        return standalone(Construct::kEnter);
      case OMPD_target_exit_data:
        return standalone(Construct::kExit);
      case OMPD_target_update:
        return standalone(Construct::kUpdate);
      case OMPD_metadirective:
        return builder_.statement(cast<OMPMetaDirective>(code_)->getIfStmt());
      default:
        return on_either_side();
    }
  }

 private:
  const Stmt* body() const {
    return code_->hasAssociatedStmt() && !code_->isStandaloneDirective() ? code_->getRawStmt()
                                                                         : nullptr;
  }

  template <typename Clause>
  void for_each_entry(auto visit) {
    for (const Clause* clause : code_->getClausesOfKind<Clause>()) {
      if (clause->isImplicit()) continue;
      for (const Expr* entry : clause->varlist()) visit(entry, clause);
    }
  }

  template <typename Clause>
  void substitute(Substitutes& substitutes, const ir::Item& meaning) {
    for_each_entry<Clause>([&](const Expr* entry, const Clause* clause) {
      ir::Item item = meaning;
      item.clause = builder_.source.span(SourceRange(clause->getBeginLoc(), clause->getEndLoc()));
      item.keyword = builder_.source.span(SourceRange(clause->getBeginLoc()));
      item.alone_in_clause = clause->varlist_size() == 1;
      substitutes.add(entry, std::move(item));
    });
  }

  ir::Directive blank(Construct construct) const { return openmp::blank(outline_, construct); }

  // Tasks that depend on the same variable are ordered, so each variable serves as a queue.
  void read_dependences(ir::Directive& directive) {
    for (const auto* clause : code_->getClausesOfKind<OMPDependClause>()) {
      const bool is_plain = llvm::is_contained({OMPC_DEPEND_in, OMPC_DEPEND_out, OMPC_DEPEND_inout},
                                               clause->getDependencyKind()) &&
                            !clause->getModifier();
      if (!is_plain) directive.awaited.push_back(ir::unknown(ir::Scalar::kAddress));
      directive.awaits_all |= !is_plain;
      for (const Expr* entry : is_plain ? clause->getVarRefs() : llvm::ArrayRef<const Expr*>()) {
        const Expr* whole = entry->IgnoreParenImpCasts();
        while (const auto* section = dyn_cast<ArraySectionExpr>(whole))
          whole = section->getBase()->IgnoreParenImpCasts();
        directive.awaited.push_back(isa<ArraySectionExpr>(entry) ? first_element(builder_, whole)
                                                                 : builder_.expression(whole));
      }
    }
    const auto* nowait = code_->getSingleClause<OMPNowaitClause>();
    directive.asynchronous =
        nowait && !nowait->getCondition() && directive.construct != Construct::kWait;
    if (directive.asynchronous) directive.queues = directive.awaited;
  }

  void read_condition(ir::Directive& directive) {
    for (const auto* clause : code_->getClausesOfKind<OMPIfClause>()) {
      const Directive meant_for = clause->getNameModifier();
      if (meant_for == OMPD_unknown || meant_for == OMPD_target || meant_for == kind_)
        directive.condition = clause_value(builder_, clause->getCondition());
    }
    const auto* device = code_->getSingleClause<OMPDeviceClause>();
    if (device) directive.device = clause_value(builder_, device->getDevice());
    if (device && is_host_device(device->getDevice())) directive.condition = ir::constant(0);
  }

  OpenDirective& begin(Construct construct) {
    ir::Directive directive = blank(construct);
    read_dependences(directive);
    read_condition(directive);
    directive.items = lower_maps(builder_, code_);
    Substitutes substitutes(builder_);
    substitute<OMPUseDevicePtrClause>(substitutes, {.action = Action::kLookUp});
    substitute<OMPUseDeviceAddrClause>(substitutes, {.action = Action::kLookUp});
    substitute<OMPIsDevicePtrClause>(substitutes, {.action = Action::kTrusted});
    substitute<OMPHasDeviceAddrClause>(substitutes, {.action = Action::kLookUp});
    if (construct == Construct::kKernel && !code_->hasClausesOfKind<OMPLastprivateClause>()) {
      substitute<OMPFirstprivateClause>(
          substitutes, {.action = Action::kPrivate, .to_device = true, .looks_up = true});
    }
    std::vector<const Expr*> results;
    if (construct == Construct::kKernel) collect_results(results);
    for (const Expr* entry : results) {
      if (isa<ArraySectionExpr>(entry))
        directive.items.push_back(
            data_item(builder_, entry, {.to_device = true, .to_host = true, .implicit = true}));
    }
    OpenDirective& open = builder_.open_directive(std::move(directive));
    substitutes.move_into(open);
    for_each_entry<OMPMapClause>(
        [&](const Expr* entry, const OMPClause*) { note_mapped(open, entry); });
    return open;
  }

  // On a combined construct these clauses imply map(tofrom).
  void collect_results(std::vector<const Expr*>& entries) {
    const auto add = [&](const Expr* entry, const OMPClause*) { entries.push_back(entry); };
    for_each_entry<OMPReductionClause>(add);
    for_each_entry<OMPInReductionClause>(add);
    for_each_entry<OMPLastprivateClause>(add);
    for_each_entry<OMPLinearClause>(add);
  }

  Node standalone(Construct construct) {
    begin(construct);
    return builder_.close_directive({});
  }

  Node target() {
    OpenDirective& kernel = begin(Construct::kKernel);
    std::vector<const Expr*> results;
    collect_results(results);
    kernel.implicit = [this, results](const ValueDecl* variable, QualType type) {
      const bool is_result = llvm::any_of(results, [&](const Expr* entry) {
        return variable && root_declaration(entry) == variable;
      });
      const auto linked =
          variable ? OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) : std::nullopt;
      if ((is_result && !type->isPointerType()) || linked)
        return by_default(OMPC_DEFAULTMAP_MODIFIER_tofrom, type);
      OpenMPDefaultmapClauseModifier behaviour = OMPC_DEFAULTMAP_MODIFIER_default;
      for (const auto* clause : code_->getClausesOfKind<OMPDefaultmapClause>()) {
        const OpenMPDefaultmapClauseKind category = clause->getDefaultmapKind();
        if (variable &&
            llvm::is_contained({category_of(type), OMPC_DEFAULTMAP_all, OMPC_DEFAULTMAP_unknown},
                               category))
          behaviour = clause->getDefaultmapModifier();
      }
      Implicit implicit = by_default(behaviour, type);
      implicit.item.to_host &= !type.isConstant(builder_.context);
      return implicit;
    };
    Node code = with_privates();
    apply_default_mappers(builder_, kernel);
    return builder_.close_directive(std::move(code));
  }

  Node with_privates() {
    const auto* loop = dyn_cast<OMPLoopDirective>(code_);
    const std::uint64_t depth = loop ? loop->getLoopsNumber() : 0;
    Substitutes substitutes(builder_);
    for_each_entry<OMPReductionClause>(
        [&](const Expr* entry, const OMPClause*) { substitutes.add_reduction(entry); });
    substitute<OMPPrivateClause>(substitutes, {.action = Action::kPrivate});
    if (kind_ != OMPD_target) substitute_initialized(substitutes);
    substitutes.add_counters(body(), depth, outline_.span);
    substitute_by_default(substitutes);

    OpenDirective& open = builder_.open_directive(blank(Construct::kRegion));
    openmp::describe_team(open, outline_);
    open.directive.takes_firstprivate = isAllowedClauseForDirective(
        kind_, OMPC_firstprivate, builder_.context.getLangOpts().OpenMP);
    substitutes.move_into(open);
    Node code = builder_.statement(body());
    if (openmp::shares_out_loop(outline_, builder_.nesting()) && !has_one_thread())
      mark_parallel(code, depth);
    code = builder_.close_directive(std::move(code));
    return openmp::spawns_threads(outline_, builder_.nesting())
               ? ir::make(Op::kThreads, std::move(code))
               : code;
  }

  void substitute_initialized(Substitutes& substitutes) {
    const bool has_both = code_->hasClausesOfKind<OMPFirstprivateClause>();
    substitute<OMPLastprivateClause>(
        substitutes, {.action = Action::kPrivate, .to_device = has_both, .to_host = true});
    substitute<OMPLinearClause>(substitutes,
                                {.action = Action::kPrivate, .to_device = true, .to_host = true});
    substitute<OMPFirstprivateClause>(substitutes, {.action = Action::kPrivate, .to_device = true});
  }

  // default(private) and default(firstprivate) apply to every variable from outside that is not shared.
  void substitute_by_default(Substitutes& substitutes) {
    const auto* clause = code_->getSingleClause<OMPDefaultClause>();
    const DefaultKind kind = clause ? clause->getDefaultKind() : OMP_DEFAULT_shared;
    if (kind != OMP_DEFAULT_private && kind != OMP_DEFAULT_firstprivate) return;
    llvm::DenseSet<const Decl*> excluded;
    const auto exclude = [&](const Expr* entry, const OMPClause*) {
      excluded.insert(root_declaration(entry));
    };
    for_each_entry<OMPSharedClause>(exclude);
    for_each_entry<OMPReductionClause>(exclude);
    const auto visit = [&](const auto& self, const Stmt* code) -> void {
      if (const auto* inner = dyn_cast_or_null<OMPExecutableDirective>(code);
          inner && inner->hasAssociatedStmt())
        code = inner->getRawStmt();
      if (!code) return;
      if (const auto* declared = dyn_cast<DeclStmt>(code)) excluded.insert_range(declared->decls());
      const auto* name = dyn_cast<DeclRefExpr>(code);
      if (name && isa<VarDecl>(name->getDecl()) && !excluded.contains(root_declaration(name))) {
        substitutes.add(name, {.action = Action::kPrivate,
                               .to_device = kind == OMP_DEFAULT_firstprivate,
                               .implicit = true,
                               .was_asked_for = true});
      }
      for (const Stmt* child : code->children()) self(self, child);
    };
    visit(visit, body());
  }

  bool has_one_thread() const {
    const auto* threads = code_->getSingleClause<OMPNumThreadsClause>();
    return threads && ir::is_number(clause_value(builder_, threads->getNumThreads()), 1);
  }

  Node on_either_side() {
    ir::Directive dependences = blank(Construct::kWait);
    read_dependences(dependences);
    return openmp::synchronized(
        outline_, builder_.nesting(), std::move(dependences), body() ? with_privates() : Node{},
        [&](ir::Directive wait) { return builder_.add_directive(std::move(wait)); });
  }

  FunctionBuilder& builder_;
  const OMPExecutableDirective* code_;
  Directive kind_;
  Outline outline_;
};

}  // namespace

Node lower_openmp(FunctionBuilder& builder, const OMPExecutableDirective* directive) {
  return OpenMpLowering(builder, directive).lower();
}

}  // namespace ferry::frontend
