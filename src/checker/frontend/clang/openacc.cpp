// The meaning of OpenACC 3.3 directives.
#include <llvm/ADT/TypeSwitch.h>

#include "checker/frontend/clang/clause_items.h"
#include "checker/frontend/clang/directives.h"
#include "checker/frontend/clang/library.h"
#include "checker/frontend/clang/scalars.h"
#include "checker/frontend/models/openacc.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Action;
using ir::Construct;
using ir::Node;
using ir::Op;
using Kind = OpenACCDirectiveKind;
using Clauses = llvm::ArrayRef<const OpenACCClause*>;

template <typename Clause>
const Clause* find(Clauses clauses) {
  const auto found = llvm::find_if(clauses, llvm::IsaPred<Clause>);
  return found == clauses.end() ? nullptr : cast<Clause>(*found);
}

const Stmt* body_of(const OpenACCConstructStmt* construct) {
  const auto children = construct->Stmt::children();
  return !isa<OpenACCWaitConstruct, OpenACCCacheConstruct>(construct) && !children.empty()
             ? *children.begin()
             : nullptr;
}

template <typename Enumerator>
std::string spelling(Enumerator kind) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << kind;
  return text;
}

std::string name_of(const OpenACCClause* clause) {
  return clause_name(spelling(clause->getClauseKind()));
}

OpenACCModifierKind modifiers_of(const OpenACCClause* clause) {
  return llvm::TypeSwitch<const OpenACCClause*, OpenACCModifierKind>(clause)
      .Case<OpenACCCopyClause, OpenACCCopyInClause, OpenACCCopyOutClause, OpenACCCreateClause>(
          [](const auto* data) { return data->getModifierList(); })
      .Default(OpenACCModifierKind::Invalid);
}

std::optional<ir::Item> data_clause_meaning(const Outline& outline, const OpenACCClause* clause) {
  std::optional<ir::Item> item = openacc::data_clause(outline, name_of(clause));
  if (!item) return std::nullopt;
  const auto has = [&](OpenACCModifierKind wanted) {
    return isOpenACCModifierBitSet(modifiers_of(clause), wanted);
  };
  item->always = has(OpenACCModifierKind::Always) || has(OpenACCModifierKind::AlwaysIn) ||
                 has(OpenACCModifierKind::AlwaysOut);
  item->zeroed = has(OpenACCModifierKind::Zero);
  return item;
}

llvm::ArrayRef<Expr*> entries_of(const OpenACCClause* clause) {
  if (const auto* self = dyn_cast<OpenACCSelfClause>(clause))
    return self->isVarListClause() ? self->getVarList() : llvm::ArrayRef<Expr*>();
  const auto* list = dyn_cast<OpenACCClauseWithVarList>(clause);
  return list ? list->getVarList() : llvm::ArrayRef<Expr*>();
}

// A reduction anywhere in a compute construct brings its result back.
void collect_reductions(const Stmt* code, std::vector<const Expr*>& entries) {
  if (!code) return;
  if (const auto* construct = dyn_cast<OpenACCConstructStmt>(code)) {
    for (const OpenACCClause* clause : construct->clauses()) {
      if (isa<OpenACCReductionClause>(clause)) llvm::append_range(entries, entries_of(clause));
    }
  }
  for (const Stmt* child : code->children()) collect_reductions(child, entries);
}

class OpenAccLowering {
 public:
  OpenAccLowering(FunctionBuilder& builder, Clauses clauses, SourceLocation start)
      : builder_(builder), clauses_(clauses), outline_{.span = builder.source.pragma_span(start)} {
    outline_.extent = outline_.span;
    for (const OpenACCClause* clause : clauses) outline_.clauses.push_back(name_of(clause));
  }

  Node lower(const OpenACCConstructStmt* construct) {
    outline_.name = spelling(construct->getDirectiveKind());
    outline_.extent = builder_.source.statement_span(construct);
    switch (construct->getDirectiveKind()) {
      case Kind::Parallel:
      case Kind::Serial:
      case Kind::Kernels:
      case Kind::ParallelLoop:
      case Kind::SerialLoop:
      case Kind::KernelsLoop:
        return compute(construct);
      case Kind::Loop:
        return loop(body_of(construct));
      case Kind::Data:
      case Kind::HostData:
        return region([&] { return builder_.statement(body_of(construct)); });
      case Kind::EnterData:
        return standalone(Construct::kEnter);
      case Kind::ExitData:
        return standalone(Construct::kExit);
      case Kind::Update:
        return standalone(Construct::kUpdate);
      case Kind::Wait:
        return wait(cast<OpenACCWaitConstruct>(construct));
      case Kind::Set:
        return set();
      case Kind::Atomic:
        return ir::make(Op::kExclusive, builder_.statement(body_of(construct)));
      default:
        return {};
    }
  }

  Node region(llvm::function_ref<Node()> body) {
    begin(Construct::kRegion);
    return builder_.close_directive(body());
  }

 private:
  ir::Item spelled(ir::Item item, const OpenACCClause* clause) {
    item.clause = builder_.source.span(clause->getSourceRange());
    item.keyword = builder_.source.span(SourceRange(clause->getBeginLoc()));
    item.alone_in_clause = entries_of(clause).size() == 1;
    return item;
  }

  ir::Directive blank(Construct construct) const { return openacc::blank(outline_, construct); }

  OpenDirective& begin(Construct construct) {
    ir::Directive directive = blank(construct);
    read_queues_and_condition(directive);
    Substitutes substitutes(builder_);
    for (const OpenACCClause* clause : clauses_) {
      const std::optional<ir::Item> meaning = data_clause_meaning(outline_, clause);
      for (const Expr* entry : entries_of(clause)) {
        if (meaning) add_data(directive, entry, spelled(*meaning, clause));
        if (isa<OpenACCUseDeviceClause>(clause))
          substitutes.add(entry, spelled(openacc::use_device(outline_), clause));
        if (construct == Construct::kKernel) add_kernel_substitute(substitutes, clause, entry);
      }
    }
    OpenDirective& open = builder_.open_directive(std::move(directive));
    substitutes.move_into(open);
    for (const OpenACCClause* clause : clauses_) {
      for (const Expr* entry : entries_of(clause)) {
        if (isa<OpenACCDevicePtrClause>(clause)) open.trusted.insert(root_declaration(entry));
        const bool names_data = !entry_type(entry)->isPointerType() || isa<ArraySectionExpr>(entry);
        if (names_data && data_clause_meaning(outline_, clause)) note_mapped(open, entry);
      }
    }
    return open;
  }

  // What an abandoned shape makes of a clause is up to the compiler, so its data is not followed.
  void add_data(ir::Directive& directive, const Expr* entry, const ir::Item& meaning) {
    llvm::append_range(directive.items, data_items(builder_, entry, meaning));
    const QualType type =
        isa<CXXThisExpr>(entry) ? entry->getType()->getPointeeType() : entry_type(entry);
    const bool moves =
        meaning.action == Action::kUpdate ||
        (meaning.action == Action::kMap && !meaning.must_be_present && !meaning.only_if_present);
    ir::Item& item = directive.items.back();
    if (llvm::any_of(builder_.unit.unfollowed_clauses,
                     [&](const ir::Span& clause) { return clause.contains(item.span); })) {
      item.address = ir::make(Op::kEscape, item.pointee ? item.pointee : item.address);
      return;
    }
    if (!moves || item.shape == ir::Shape::kPointer || !builder_.unit.relies_on_shape(type)) return;
    item.shape = ir::Shape::kGraph;
    item.address = ir::make(Op::kEscape, std::move(item.address));
  }

  void add_kernel_substitute(Substitutes& substitutes, const OpenACCClause* clause,
                             const Expr* entry) {
    if (isa<OpenACCDevicePtrClause>(clause))
      substitutes.add(entry, spelled({.action = Action::kTrusted}, clause));
    if (isa<OpenACCFirstPrivateClause>(clause)) {
      substitutes.add(entry, spelled({.action = Action::kPrivate,
                                      .to_device = true,
                                      .looks_up = true,
                                      .private_to_iteration = true},
                                     clause));
    }
  }

  void read_queues_and_condition(ir::Directive& directive) {
    for (const OpenACCClause* clause : clauses_) {
      if (const auto* queue = dyn_cast<OpenACCAsyncClause>(clause)) {
        directive.asynchronous = true;
        directive.queues.push_back(queue->hasIntExpr() ? value_of(queue->getIntExpr())
                                                       : openacc::default_queue(builder_.unit));
      } else if (const auto* wait = dyn_cast<OpenACCWaitClause>(clause)) {
        await(directive, wait->hasExprs() ? wait->getQueueIdExprs() : llvm::ArrayRef<Expr*>());
      } else if (const auto* condition = dyn_cast<OpenACCIfClause>(clause)) {
        openacc::require(directive, value_of(condition->getConditionExpr()));
      } else if (const auto* self = dyn_cast<OpenACCSelfClause>(clause);
                 self && self->isConditionExprClause()) {
        openacc::require(directive, self->hasConditionExpr()
                                        ? ir::make(Op::kNot, value_of(self->getConditionExpr()))
                                        : ir::constant(0));
      }
    }
  }

  Node value_of(const Expr* code) { return clause_value(builder_, code); }

  void await(ir::Directive& directive, llvm::ArrayRef<Expr*> queues) {
    directive.awaits_all |= queues.empty();
    for (const Expr* queue : queues) directive.awaited.push_back(value_of(queue));
  }

  Node set() {
    ir::Directive directive = blank(Construct::kWait);
    if (const auto* device = find<OpenACCDeviceNumClause>(clauses_))
      directive.device = value_of(device->getIntExpr());
    const auto* queue = find<OpenACCDefaultAsyncClause>(clauses_);
    Node chosen =
        queue ? openacc::set_default_queue(builder_.unit, value_of(queue->getIntExpr())) : Node{};
    return ir::then(builder_.add_directive(std::move(directive)), std::move(chosen));
  }

  Node standalone(Construct construct) {
    begin(construct);
    return builder_.close_directive({});
  }

  Node wait(const OpenACCWaitConstruct* construct) {
    ir::Directive directive = blank(Construct::kWait);
    read_queues_and_condition(directive);
    await(directive, construct->getQueueIdExprs());
    return builder_.add_directive(std::move(directive));
  }

  // What the data constructs around a compute construct tell it.
  struct Surroundings {
    llvm::DenseSet<const Decl*> mapped;
    llvm::DenseSet<const Decl*> trusted;
    llvm::DenseSet<const Decl*> reduced;
    bool wants_present = false;
  };

  Node compute(const OpenACCConstructStmt* construct) {
    const Kind kind = construct->getDirectiveKind();
    std::vector<const Expr*> reductions;
    collect_reductions(construct, reductions);
    std::vector<ir::Item> reduced_sections;
    for (const Expr* entry : reductions) {
      const bool is_outer_section =
          isa<ArraySectionExpr>(entry) && find<OpenACCReductionClause>(clauses_);
      if (is_outer_section)
        reduced_sections.push_back(
            data_item(builder_, entry, {.to_device = true, .to_host = true, .implicit = true}));
    }
    OpenDirective& kernel = begin(Construct::kKernel);
    llvm::append_range(kernel.directive.items, reduced_sections);
    Surroundings around;
    for (const OpenDirective& open : builder_.open_directives()) {
      around.mapped.insert_range(open.mapped);
      around.trusted.insert_range(open.trusted);
    }
    for (const Expr* entry : reductions) around.reduced.insert(root_declaration(entry));
    around.mapped.insert_range(around.reduced);
    const auto* by_default = find<OpenACCDefaultClause>(clauses_);
    around.wants_present =
        by_default && by_default->getDefaultClauseKind() == OpenACCDefaultClauseKind::Present;
    const bool copies_scalars = kind == Kind::Kernels || kind == Kind::KernelsLoop;
    const bool is_asynchronous = kernel.directive.asynchronous;
    takes_firstprivate_ = !copies_scalars;
    kernel.implicit = [=](const ValueDecl* variable, QualType type) {
      const bool is_copied =
          copies_scalars && !(is_asynchronous && is_passed_by_value(variable, construct));
      return implicit(variable, type, around, is_copied);
    };
    kernel.loops_are_parallel = kind == Kind::Parallel || kind == Kind::ParallelLoop;

    const Stmt* body = body_of(construct);
    Node code = isa<OpenACCCombinedConstruct>(construct) ? loop(body) : with_privates(body, 0);
    return builder_.close_directive(std::move(code));
  }

  static Implicit implicit(const ValueDecl* variable, QualType type, const Surroundings& around,
                           bool copies_scalars) {
    if (around.trusted.contains(variable)) return {true, {.action = Action::kTrusted}};
    const bool is_scalar = !is_aggregate(type);
    if (type->isPointerType() ||
        (is_scalar && !copies_scalars && !around.mapped.contains(variable))) {
      return {true,
              {.action = Action::kPrivate,
               .to_device = true,
               .must_be_present = around.wants_present,
               .looks_up = true,
               .private_to_iteration = true}};
    }
    if (around.wants_present && !is_scalar && !around.reduced.contains(variable))
      return {false, {.must_be_present = true}};
    const bool is_constant = variable && type.isConstant(variable->getASTContext());
    return {false, {.to_device = true, .to_host = !is_constant, .private_to_iteration = is_scalar}};
  }

  Node with_privates(const Stmt* body, std::uint64_t loops) {
    Substitutes substitutes(builder_);
    for (const OpenACCClause* clause : clauses_) {
      for (const Expr* entry :
           isa<OpenACCReductionClause>(clause) ? entries_of(clause) : llvm::ArrayRef<Expr*>())
        substitutes.add_reduction(entry);
      if (!isa<OpenACCPrivateClause>(clause)) continue;
      for (const Expr* entry : entries_of(clause))
        substitutes.add(entry, spelled({.action = Action::kPrivate}, clause));
    }
    substitutes.add_counters(body, loops, outline_.span);
    ir::Directive directive = blank(Construct::kRegion);
    directive.takes_firstprivate = takes_firstprivate_;
    substitutes.move_into(builder_.open_directive(std::move(directive)));
    Node code = builder_.statement(body);
    if (openacc::is_parallel(outline_, builder_.nesting())) mark_parallel(code, loops);
    return builder_.close_directive(std::move(code));
  }

  Node loop(const Stmt* body) {
    std::uint64_t depth = 1;
    if (const auto* collapse = find<OpenACCCollapseClause>(clauses_)) {
      depth = collapse->getLoopCount()->EvaluateKnownConstInt(builder_.context).getZExtValue();
    } else if (const auto* tile = find<OpenACCTileClause>(clauses_)) {
      depth = tile->getSizeExprs().size();
    }
    Node code = with_privates(body, depth);
    return openacc::spawns_threads(outline_) ? ir::make(Op::kThreads, std::move(code)) : code;
  }

  FunctionBuilder& builder_;
  Clauses clauses_;
  Outline outline_;
  bool takes_firstprivate_ = false;
};

}  // namespace

Node lower_openacc(FunctionBuilder& builder, const OpenACCConstructStmt* construct) {
  return OpenAccLowering(builder, construct->clauses(), construct->getBeginLoc()).lower(construct);
}

Node lower_openacc_declare(FunctionBuilder& builder, const OpenACCDeclareDecl* declare,
                           llvm::function_ref<Node()> rest_of_block) {
  builder.unit.note_declaration(declare);
  return OpenAccLowering(builder, declare->clauses(), declare->getBeginLoc()).region(rest_of_block);
}

}  // namespace ferry::frontend
