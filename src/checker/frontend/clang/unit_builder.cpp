#include "checker/frontend/clang/unit_builder.h"

#include <clang/AST/DeclFriend.h>

#include "checker/frontend/clang/function_builder.h"
#include "checker/frontend/clang/library.h"
#include "checker/frontend/clang/records.h"
#include "checker/frontend/clang/third_party.h"

namespace ferry::frontend {
namespace {

using namespace clang;

// The stand-in for FERRY_POLICY declares an array of `sizeof(Type) > 0 * sizeof "member word"`.
void note_policy(const VarDecl* variable, UnitBuilder& builder) {
  if (variable->getNameAsString() != "ferry_has_policy_") return;
  const auto operand = [](const Expr* code) {
    return cast<UnaryExprOrTypeTraitExpr>(code->IgnoreImplicit());
  };
  const auto array = variable->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  const auto* size = cast<BinaryOperator>(array.getSizeExpr()->IgnoreImplicit());
  const QualType type = operand(size->getLHS())->getTypeOfArgument();
  const Expr* text = operand(cast<BinaryOperator>(size->getRHS())->getRHS())->getArgumentExpr();
  const auto [member, word] = cast<StringLiteral>(text)->getString().rsplit(' ');
  const std::optional<ir::Policy::Kind> kind = ir::policy_named(word);
  if (kind) builder.unit.policies.push_back({builder.type_id(type), member.str(), *kind});
  // Members are listed flat, so one that a class inherits is not known to have a policy.
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  builder.unit.has_unread_policies |=
      !kind || member.contains('.') ||
      (record && (record->getNumBases() > 0 || record->isPolymorphic()));
}

bool is_indirect(const FunctionDecl* function) {
  return llvm::any_of(function->redecls(), [](const FunctionDecl* other) {
    const auto* target = other->getAttr<OMPDeclareTargetDeclAttr>();
    return target && (target->getIndirect() || target->getIndirectExpr());
  });
}

// The functions that a `routine` directive's `bind` clauses have the device call in its place.
std::vector<const Decl*> bound_by(const Decl* declaration) {
  const auto* variable = dyn_cast<VarDecl>(declaration);
  const CXXRecordDecl* closure = variable ? variable->getType()->getAsCXXRecordDecl() : nullptr;
  if (closure && closure->isLambda()) return bound_by(closure->getLambdaCallOperator());
  std::vector<const OpenACCClause*> clauses;
  if (const auto* routine = dyn_cast<OpenACCRoutineDecl>(declaration))
    llvm::append_range(clauses, routine->clauses());
  for (const auto* routine : declaration->specific_attrs<OpenACCRoutineDeclAttr>())
    llvm::append_range(clauses, routine->Clauses);
  const ASTContext& context = declaration->getASTContext();
  std::vector<const Decl*> functions;
  for (const OpenACCClause* clause : clauses) {
    const auto* bind = dyn_cast<OpenACCBindClause>(clause);
    if (!bind) continue;
    const IdentifierInfo* name = bind->isStringArgument()
                                     ? &context.Idents.get(bind->getStringArgument()->getString())
                                     : bind->getIdentifierArgument();
    llvm::append_range(functions, context.getTranslationUnitDecl()->lookup(name));
  }
  return functions;
}

}  // namespace

void UnitBuilder::build() {
  for (const Decl* declaration : context.getTranslationUnitDecl()->decls()) visit(declaration);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    if (const auto* function = dyn_cast<FunctionDecl>(waiting_.front())) {
      build_function(function);
    } else {
      build_global(cast<VarDecl>(waiting_.front()));
    }
  }
}

void UnitBuilder::visit(const Decl* declaration) {
  if (source.is_in_library(declaration->getLocation()) || declaration->isImplicit()) return;
  note_declaration(declaration);
  if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
    visit(pattern->getTemplatedDecl());
    for (const Decl* instance : pattern->specializations()) visit(instance);
  } else if (const auto* pattern = dyn_cast<ClassTemplateDecl>(declaration)) {
    visit(pattern->getTemplatedDecl());
    for (const Decl* instance : pattern->specializations()) visit(instance);
  } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    if (!function->doesThisDeclarationHaveABody()) return;
    if (function->isDependentContext()) {
      stretches.push_back(
          {source.span(function->getSourceRange()), "its template is never used", true});
    } else {
      function_id(function);
    }
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    note_policy(variable, *this);
    if (!variable->isTemplated() &&
        variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
      global_id(variable);
  } else if (const auto* befriending = dyn_cast<FriendDecl>(declaration)) {
    if (befriending->getFriendDecl()) visit(befriending->getFriendDecl());
  } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration)) {
    for (const Decl* inner : cast<DeclContext>(declaration)->decls()) visit(inner);
  }
}

void UnitBuilder::note_declaration(const Decl* declaration) {
  for (const Decl* function : bound_by(declaration))
    device_declarations_.insert(function->getCanonicalDecl());
  if (const auto* mapper = dyn_cast<OMPDeclareMapperDecl>(declaration)) {
    if (mapper->getName() == "default" && !mapper->isTemplated()) mappers_.push_back(mapper);
  } else if (const auto* requirement = dyn_cast<OMPRequiresDecl>(declaration)) {
    unit.shares_memory |=
        llvm::any_of(requirement->clauselists(), llvm::IsaPred<OMPUnifiedSharedMemoryClause>);
  } else if (const auto* declare = dyn_cast<OpenACCDeclareDecl>(declaration)) {
    note_device_variables(declare);
  } else if (const auto* routine = dyn_cast<OpenACCRoutineDecl>(declaration)) {
    const Expr* name = routine->getFunctionReference();
    if (const Decl* function = name ? name->getReferencedDeclOfCallee() : nullptr) {
      device_declarations_.insert(function->getCanonicalDecl());
    }
  }
}

void UnitBuilder::note_device_variables(const OpenACCDeclareDecl* declare) {
  for (const OpenACCClause* clause : declare->clauses()) {
    const auto* list = dyn_cast<OpenACCClauseWithVarList>(clause);
    if (!list) continue;
    for (const Expr* entry : list->getVarList()) {
      const auto* variable = dyn_cast_or_null<VarDecl>(root_declaration(entry));
      if (!variable || !variable->hasGlobalStorage()) continue;
      const bool is_linked =
          isa<OpenACCLinkClause, OpenACCDevicePtrClause, OpenACCPresentClause>(clause);
      (is_linked ? linked_variables_ : device_declarations_).insert(variable->getCanonicalDecl());
    }
  }
}

const OMPDeclareMapperDecl* UnitBuilder::default_mapper(QualType type) const {
  for (const OMPDeclareMapperDecl* mapper : llvm::reverse(mappers_)) {
    if (context.hasSameUnqualifiedType(mapper->getType(), type)) return mapper;
  }
  return nullptr;
}

bool UnitBuilder::is_on_device(const VarDecl* variable) const {
  const auto target =
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable->getMostRecentDecl());
  const bool is_marked =
      llvm::any_of(variable->getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
                   [](const AnnotateAttr* mark) { return mark->getAnnotation() == kOnDeviceMark; });
  return is_marked || (target && *target != OMPDeclareTargetDeclAttr::MT_Link) ||
         device_declarations_.contains(variable->getCanonicalDecl());
}

bool UnitBuilder::relies_on_shape(QualType type) const {
  if (shaped_records.empty()) return false;
  const RecordDecl* record = context.getBaseElementType(type)->getAsRecordDecl();
  if (!record) return false;
  const auto* instance = dyn_cast<CXXRecordDecl>(record);
  const RecordDecl* pattern = instance ? instance->getTemplateInstantiationPattern() : nullptr;
  return shaped_records.contains((pattern ? pattern : record)->getCanonicalDecl()) ||
         llvm::any_of(record->fields(),
                      [&](const FieldDecl* field) { return relies_on_shape(field->getType()); });
}

bool UnitBuilder::is_library(const FunctionDecl* function) const {
  const FunctionDecl* definition = function->getDefinition();
  if (definition && !source.is_in_library(definition->getLocation())) return false;
  return function->getBuiltinID() != 0 || function->isReplaceableGlobalAllocationFunction() ||
         source.is_in_library(function->getCanonicalDecl()->getLocation()) ||
         (function->getIdentifier() && is_third_party_name(function->getName()));
}

ir::Id UnitBuilder::linkage_id(const NamedDecl* declaration) {
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  std::string name = function && function->getBuiltinID() ? function->getNameAsString()
                                                          : names_.getName(declaration);
  if (!declaration->isExternallyVisible()) {
    // Namesakes are counted, since a place would change with each edit above, and spoil the cache.
    std::vector<const Decl*>& namesakes = namesakes_[name];
    const Decl* own = declaration->getCanonicalDecl();
    const auto ordinal = llvm::find(namesakes, own) - namesakes.begin();
    if (std::cmp_equal(ordinal, namesakes.size())) namesakes.push_back(own);
    name += std::to_string(unit.id) + ':' + std::to_string(ordinal);
  }
  return ir::id_of(name);
}

ir::Id UnitBuilder::function_id(const FunctionDecl* function) {
  auto [entry, is_new] = ids_.try_emplace(function->getCanonicalDecl());
  if (is_new) {
    entry->second = linkage_id(function);
    waiting_.push_back(function);
  }
  return entry->second;
}

ir::Id UnitBuilder::global_id(const VarDecl* variable) {
  auto [entry, is_new] = ids_.try_emplace(variable->getCanonicalDecl());
  if (is_new) {
    entry->second = linkage_id(variable);
    waiting_.push_back(variable);
  }
  return entry->second;
}

ir::Node UnitBuilder::runtime_variable(std::string_view name) {
  const ir::Id id = ir::id_of(name);
  if (std::ranges::find(unit.globals, id, &ir::Global::id) == unit.globals.end()) {
    unit.globals.push_back(
        {.id = id, .unit = unit.id, .is_defined = true, .is_exported = true, .is_linked = true});
  }
  return ir::make(ir::Op::kGlobal).valued(id);
}

ir::Id UnitBuilder::virtual_id(const CXXMethodDecl* method) {
  while (method->size_overridden_methods() > 0) method = *method->begin_overridden_methods();
  return linkage_id(method);
}

ir::Id UnitBuilder::class_id(const CXXRecordDecl* record) {
  // It is stored as a number in each object, so it has to be small enough to compute with.
  constexpr ir::Id kMask = (ir::Id{1} << 40) - 1;
  const ir::Id id = type_id(context.getCanonicalTagType(record)) & kMask;
  if (!classes_.insert(record->getCanonicalDecl()).second) return id;
  for (const CXXRecordDecl* owner = record; owner;) {
    for (const CXXMethodDecl* method : owner->methods()) {
      if (!method->isVirtual() || method->isPureVirtual()) continue;
      unit.methods.emplace(ir::method_key(id, virtual_id(method)), function_id(method));
    }
    owner = context.getASTRecordLayout(owner).getPrimaryBase();
  }
  return id;
}

void UnitBuilder::build_function(const FunctionDecl* declaration) {
  const FunctionDecl* definition = declaration->getDefinition();
  const FunctionDecl* best = definition ? definition : declaration;
  ir::Function function{.id = function_id(declaration),
                        .unit = unit.id,
                        .name = best->getNameAsString(),
                        .span = source.span(best->getNameInfo().getSourceRange()),
                        .declaration = source.span(best->getSourceRange()),
                        .is_entry = best->isMain(),
                        .is_inline = best->isInlined() || best->isTemplateInstantiation()};
  function.on_device = device_declarations_.contains(best->getCanonicalDecl()) ||
                       llvm::any_of(best->redecls(), [](const FunctionDecl* other) {
                         return other->hasAttr<OpenACCRoutineDeclAttr>() ||
                                other->hasAttr<OpenACCRoutineAnnotAttr>() ||
                                other->hasAttr<OMPDeclareTargetDeclAttr>();
                       });
  function.on_device |= llvm::any_of(places_in_routines, [&](const ir::Span& place) {
    return function.declaration.contains(place);
  });
  function.is_indirect = is_indirect(best);
  if (const FunctionDecl* first = best->getFirstDecl(); first != best && !first->isImplicit())
    function.prototype = source.span(first->getSourceRange());
  function.takes_directive = !isa<CXXMethodDecl>(best) && !best->isTemplateInstantiation();
  function.follows_callers =
      unit.model == ir::Model::kOpenMp || function.is_inline || !function.takes_directive;
  if (is_library(best)) {
    function.origin =
        is_host_only(best) ? ir::Function::Origin::kHostLibrary : ir::Function::Origin::kLibrary;
  }
  if (definition && definition->getBody() && (!is_library(best) || is_transparent(best)))
    build_body(definition, function);
  unit.functions.push_back(std::move(function));
}

void UnitBuilder::build_body(const FunctionDecl* definition, ir::Function& function) {
  function.has_source = true;
  const ir::Span extent = function.declaration;
  const auto error = llvm::find_if(
      errors_, [&](const ir::Problem& problem) { return extent.contains(problem.span); });
  if (error != errors_.end()) {
    stretches.push_back({extent, "a part of '" + function.name + "' was lost"});
    return;
  }
  try {
    FunctionBuilder(*this, function).build(definition);
    stretches.push_back({extent});
  } catch (const Unsupported& unsupported) {
    function.body = {};
    function.directives.clear();
    if (function.origin != ir::Function::Origin::kProgram) return;
    stretches.push_back({extent, "'" + function.name + "' " + unsupported.reason});
    unit.problems.push_back(
        {source.span(SourceRange(unsupported.location)), stretches.back().skipped_because});
  }
}

void UnitBuilder::build_global(const VarDecl* declaration) {
  const VarDecl* definition = declaration->getDefinition();
  for (const VarDecl* other : declaration->redecls()) {
    if (!definition && other->isThisDeclarationADefinition() == VarDecl::TentativeDefinition)
      definition = other;
  }
  const VarDecl* best = definition ? definition : declaration;
  const QualType type = best->getType();
  ir::Global global{
      .id = global_id(declaration),
      .unit = unit.id,
      .variable = {.name = best->isStaticLocal() ? best->getNameAsString() : written_name(best),
                   .type = type_id(type.getNonReferenceType()),
                   .is_reference = type->isReferenceType(),
                   .span = source.span(SourceRange(best->getLocation()))},
      .declaration = source.span(best->getSourceRange()),
      .size = size_of(type),
      .is_defined = definition != nullptr,
      .is_constant = context.getBaseElementType(type).isConstQualified(),
      .is_exported = best->isExternallyVisible() && !best->isStaticLocal(),
      .on_device = is_on_device(best),
      .is_linked = best->isStaticLocal() || linked_variables_.contains(best->getCanonicalDecl()) ||
                   best->getMostRecentDecl()->hasAttr<OMPDeclareTargetDeclAttr>()};
  if (best->isStaticLocal())
    global.variable.scope =
        source.span(cast<Decl>(best->getParentFunctionOrMethod())->getSourceRange());
  if (best->hasInit() && !source.is_in_library(best->getLocation())) {
    try {
      unit.startup.unit = unit.id;
      global.initializer = FunctionBuilder(*this, unit.startup).build_initializer(best);
    } catch (const Unsupported&) {
      global.is_defined = false;
    }
  }
  unit.globals.push_back(std::move(global));
}

std::int64_t UnitBuilder::size_of(QualType type) const {
  if (type->isReferenceType()) return ir::kPointerSize;
  if (type->isVoidType() || type->isFunctionType()) return 1;
  if (type->isIncompleteType() || type->isDependentType() || type->isPlaceholderType() ||
      !type->isConstantSizeType())
    return 0;
  return context.getTypeSizeInChars(type).getQuantity();
}

std::int64_t UnitBuilder::offset_of(const FieldDecl* field) const {
  return context.getFieldOffset(field) / context.getCharWidth();
}

ir::Id UnitBuilder::type_id(QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  if (const auto known = type_ids_.find(type); known != type_ids_.end()) return known->second;
  std::string name = type.getAsString();
  if (const RecordDecl* record = type->getAsRecordDecl())
    name += std::to_string(record->isLambda() ? record->getID() : 0);
  const ir::Id id = type_ids_[type] = ir::id_of(name);
  ir::Type described = describe(type);
  unit.types[id] = std::move(described);
  return id;
}

ir::Type UnitBuilder::describe(QualType type) {
  using Kind = ir::Type::Kind;
  ir::Type described{.size = size_of(type)};
  const Holder holder = holder_of(type);
  if (type->isIntegralOrEnumerationType()) {
    described.kind = Kind::kInteger;
  } else if (is_complex(type)) {
    described.kind = Kind::kOther;
  } else if (type->isPointerType() || type->isReferenceType() ||
             holder.kind == Holder::Kind::kIterator) {
    described.kind = Kind::kPointer;
    described.element = type_id(holder ? holder.element : type->getPointeeType());
  } else if (const ArrayType* array = type->getAsArrayTypeUnsafe()) {
    described.kind = Kind::kArray;
    described.element = type_id(array->getElementType());
  } else if (holder) {
    const bool is_vector = holder.kind == Holder::Kind::kVector;
    described.kind = Kind::kRecord;
    described.members = {{is_vector ? "data()" : "get()", 0,
                          type_id(context.getPointerType(holder.element)), !holder.is_valarray,
                          true}};
    if (is_vector)
      described.members.push_back(
          {"size()", kVectorCountOffset, type_id(context.LongTy), true, true});
  } else if (const RecordDecl* record = type->getAsRecordDecl(); record && described.size > 0) {
    described.kind = Kind::kRecord;
    if (!source.is_in_library(record->getLocation()) || is_transparent(record))
      describe_members(record, 0, described);
    // Members are listed flat, so a class with bases would seem to declare theirs.
    const auto* derived = dyn_cast<CXXRecordDecl>(record->getDefinition());
    if (!source.is_in_library(record->getLocation()) &&
        (!derived ||
         (derived->getNumBases() == 0 && !isa<ClassTemplateSpecializationDecl>(derived)))) {
      Naming naming = naming_of(record->getDefinition(), source);
      described.name = std::move(naming.name);
      described.definition = naming.definition;
    }
  }
  return described;
}

void UnitBuilder::describe_members(const RecordDecl* record, std::int64_t offset, ir::Type& type) {
  record = record->getDefinition();
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record)) {
    for (const CXXBaseSpecifier& base : derived->bases()) {
      const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
      if (base.isVirtual()) continue;
      describe_members(
          parent,
          offset + context.getASTRecordLayout(derived).getBaseClassOffset(parent).getQuantity(),
          type);
    }
  }
  const bool is_hidden = source.is_in_library(record->getLocation());
  for (const FieldDecl* field : record->fields()) {
    if (field->isBitField()) continue;
    const bool is_public =
        !is_hidden && field->getAccess() != AS_private && field->getAccess() != AS_protected;
    type.members.push_back({field->getNameAsString(), offset + offset_of(field),
                            type_id(field->getType()), is_public, false,
                            field->getType()->isReferenceType()});
  }
}

}  // namespace ferry::frontend
