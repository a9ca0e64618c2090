// Copies Flang's symbols and types, each when it is first needed.
#include <flang/Evaluate/fold.h>
#include <flang/Evaluate/tools.h>
#include <flang/Semantics/scope.h>
#include <flang/Semantics/tools.h>

#include "checker/frontend/flang/parser/translator.h"

namespace ferry::frontend::fortran {
namespace {

using Fortran::common::TypeCategory;
using semantics::Attr;
using semantics::Scope;
using Category = DataType::Category;
using Flag = semantics::Symbol::Flag;
using Kind = Symbol::Kind;

template <int Kind>
std::optional<std::int64_t> truth_of(const semantics::SomeExpr& expression) {
  using Logical = evaluate::Type<Fortran::common::TypeCategory::Logical, Kind>;
  const auto truth = evaluate::GetScalarConstantValue<Logical>(expression);
  return truth ? std::optional<std::int64_t>(truth->IsTrue() ? 1 : 0) : std::nullopt;
}

std::optional<std::int64_t> constant_of(const semantics::SomeExpr& expression) {
  if (expression.Rank() > 0) return std::nullopt;
  for (const auto of_kind : {truth_of<1>, truth_of<2>, truth_of<4>, truth_of<8>}) {
    if (const std::optional<std::int64_t> truth = of_kind(expression)) return truth;
  }
  return evaluate::ToInt64(expression);
}

std::optional<std::int64_t> constant_of(const semantics::Bound& bound) {
  return bound.isExplicit() ? evaluate::ToInt64(bound.GetExplicit()) : std::nullopt;
}

// Such as "module::procedure::".
std::string path_of(const Scope& scope) {
  if (scope.IsTopLevel()) return {};
  const auto name = scope.GetName();
  return path_of(scope.parent()) + (name ? name->ToString() : "") + "::";
}

Kind kind_of(const semantics::Symbol& symbol) {
  if (symbol.has<semantics::AssocEntityDetails>()) return Kind::kAssociate;
  if (symbol.has<semantics::ObjectEntityDetails>() || symbol.has<semantics::EntityDetails>())
    return semantics::IsNamedConstant(symbol) ? Kind::kConstant : Kind::kVariable;
  if (symbol.has<semantics::NamelistDetails>() || symbol.has<semantics::CommonBlockDetails>())
    return Kind::kGroup;
  if (symbol.has<semantics::ProcBindingDetails>()) return Kind::kBinding;
  if (symbol.attrs().test(Attr::INTRINSIC)) return Kind::kIntrinsic;
  if (symbol.test(Flag::StmtFunction)) return Kind::kStatementFunction;
  if (!symbol.has<semantics::SubprogramDetails>() && !symbol.has<semantics::ProcEntityDetails>())
    return Kind::kOther;
  return semantics::IsPointer(symbol) || semantics::IsDummy(symbol) ? Kind::kProcedurePointer
                                                                    : Kind::kProcedure;
}

Symbol::Shape shape_of(const semantics::Symbol& symbol) {
  if (semantics::IsAssumedRank(symbol)) return Symbol::Shape::kAssumedRank;
  if (semantics::IsAllocatableOrPointer(symbol)) return Symbol::Shape::kDeferred;
  if (semantics::IsAssumedSizeArray(symbol)) return Symbol::Shape::kAssumedSize;
  return semantics::IsAssumedShape(symbol) ? Symbol::Shape::kAssumedShape
                                           : Symbol::Shape::kExplicit;
}

Symbol::Intent intent_of(const semantics::Symbol& symbol) {
  if (symbol.attrs().test(Attr::INTENT_IN)) return Symbol::Intent::kIn;
  if (symbol.attrs().test(Attr::INTENT_OUT)) return Symbol::Intent::kOut;
  return symbol.attrs().test(Attr::INTENT_INOUT) ? Symbol::Intent::kInOut
                                                 : Symbol::Intent::kUnknown;
}

// What is outside any module is named as GCC and Flang name it for the linker, so C can call it.
std::string link_name_of(const semantics::Symbol& symbol, Kind kind) {
  if (const std::string* bound = symbol.GetBindName(); bound && !bound->empty()) return *bound;
  const std::string name = symbol.name().ToString();
  const Scope* owner = &symbol.owner();
  if (kind == Kind::kProcedure) {
    // A function that is declared by its type alone gets no class.
    if (symbol.has<semantics::ProcEntityDetails>() ||
        semantics::ClassifyProcedure(symbol) == semantics::ProcedureDefinitionClass::External)
      return name + "_";
    // A submodule defines what its ancestor declares.
    while (symbol.attrs().test(Attr::MODULE) && owner->IsSubmodule()) owner = &owner->parent();
    const auto* details = symbol.detailsIf<semantics::SubprogramDetails>();
    if (details && details->moduleInterface() && details->moduleInterface() != &symbol)
      return link_name_of(*details->moduleInterface(), kind);
    return path_of(*owner) + name;
  }
  if (const semantics::Symbol* block = semantics::FindCommonBlockContaining(symbol))
    return "/" + block->name().ToString() + "/" + std::to_string(symbol.offset());
  const bool is_in_main = owner->kind() == Scope::Kind::MainProgram;
  const bool is_static = !owner->IsDerivedType() && semantics::IsSaved(symbol) &&
                         (!is_in_main || semantics::IsInitialized(symbol, false, true));
  return is_static ? path_of(*owner) + name : "";
}

bool is_overlaid(const semantics::Symbol& symbol) {
  return symbol.test(Flag::CrayPointee) || semantics::FindEquivalenceSet(symbol) != nullptr;
}

const Scope* innermost_unit(const Scope& outer, parser::CharBlock statement) {
  for (const Scope& inner : outer.children()) {
    const bool is_unit =
        inner.kind() == Scope::Kind::Subprogram || inner.kind() == Scope::Kind::Module ||
        inner.kind() == Scope::Kind::MainProgram || inner.kind() == Scope::Kind::BlockData;
    // A submodule's scope lies within its ancestor's, wherever the source of that is.
    if (!inner.sourceRange().Contains(statement) && inner.kind() != Scope::Kind::Module) continue;
    if (const Scope* found = innermost_unit(inner, statement)) return found;
    if (is_unit && inner.sourceRange().Contains(statement)) return &inner;
  }
  return nullptr;
}

}  // namespace

DataType Translator::type(const evaluate::DynamicType& original) {
  if (original.IsUnlimitedPolymorphic())
    return {Category::kUnknown, 0, nullptr, !original.IsAssumedType()};
  if (original.IsTypelessIntrinsicArgument()) return {};
  if (original.category() == TypeCategory::Derived) {
    const semantics::DerivedTypeSpec& derived = original.GetDerivedTypeSpec();
    if (semantics::IsIsoCType(&derived)) return {Category::kAddress, sizeof(void*)};
    return {Category::kDerived, 0, derived_type(derived), original.IsPolymorphic()};
  }
  constexpr int kExtendedKind = 10;
  const std::int64_t size = original.kind() == kExtendedKind ? 16 : original.kind();
  switch (original.category()) {
    case TypeCategory::Logical:
      return {Category::kLogical, size};
    case TypeCategory::Real:
      return {Category::kReal, size};
    case TypeCategory::Complex:
      return {Category::kReal, 2 * size};
    case TypeCategory::Character:
      return {Category::kCharacter, size * original.knownLength().value_or(0)};
    default:
      return {Category::kInteger, size};
  }
}

const DerivedType* Translator::derived_type(const semantics::DerivedTypeSpec& original) {
  const Scope* scope = original.GetScope();
  if (const auto known = types_.find(scope); known != types_.end()) return known->second;
  DerivedType& copy = result_.types.emplace_back();
  types_[scope] = &copy;
  copy.name = path_of(original.typeSymbol().owner()) + original.AsFortran();
  const auto* details = original.typeSymbol().detailsIf<semantics::DerivedTypeDetails>();
  if (!scope || !details) return &copy;
  for (const parser::CharBlock& name : details->componentNames()) {
    const auto found = scope->find(name);
    if (found != scope->end()) copy.components.push_back(symbol(&*found->second));
  }
  for (const Scope* owner = scope; owner; owner = owner->GetDerivedTypeParent()) {
    for (const auto& [name, member] : *owner) {
      if (member->has<semantics::ProcBindingDetails>() && scope->FindComponent(name) == &*member)
        copy.bindings.push_back(symbol(&*member));
    }
  }
  copy.finalizer = symbol(details->GetFinalForRank(0));
  return &copy;
}

void Translator::describe_data(Symbol& copy, const semantics::Symbol& original) {
  copy.shape = shape_of(original);
  copy.bounds.resize(copy.shape == Symbol::Shape::kAssumedRank ? 0 : original.Rank());
  copy.is_overlaid = is_overlaid(original);
  if (original.test(Flag::CrayPointee))
    copy.cray_pointer = symbol(&semantics::GetCrayPointer(original));
  copy.is_in_common = semantics::FindCommonBlockContaining(original) != nullptr;
  const auto* object = original.detailsIf<semantics::ObjectEntityDetails>();
  if (!object) return;
  for (std::size_t axis = 0; axis < copy.bounds.size(); ++axis) {
    const semantics::ShapeSpec& declared = object->shape()[axis];
    copy.bounds[axis] = {constant_of(declared.lbound()), constant_of(declared.ubound())};
  }
  copy.is_initialized = object->init().has_value() || original.test(Flag::InDataStmt);
  if (object->init()) copy.value = constant_of(*object->init());
}

void Translator::describe_procedure(Symbol& copy, const semantics::Symbol& original) {
  const semantics::Symbol* interface = semantics::FindSubprogram(original);
  const auto* details = interface ? interface->detailsIf<semantics::SubprogramDetails>() : nullptr;
  std::optional<parser::CharBlock> passed;
  if (const auto* binding = original.detailsIf<semantics::ProcBindingDetails>()) {
    if (!original.attrs().test(Attr::DEFERRED)) copy.procedure = symbol(&binding->symbol());
    passed = binding->passName();
  } else if (const auto* entity = original.detailsIf<semantics::ProcEntityDetails>()) {
    passed = entity->passName();
  }
  if (!details) return;
  copy.has_interface = true;
  copy.is_elemental = semantics::IsElementalProcedure(*interface);
  copy.is_internal =
      semantics::ClassifyProcedure(original) == semantics::ProcedureDefinitionClass::Internal;
  const bool passes_object =
      original.owner().IsDerivedType() && !original.attrs().test(Attr::NOPASS);
  for (const semantics::Symbol* dummy : details->dummyArgs()) {
    if (passes_object && dummy && (passed ? dummy->name() == *passed : copy.members.empty()))
      copy.passed_object = copy.members.size();
    copy.members.push_back(symbol(dummy));
  }
  if (details->isFunction()) copy.result = symbol(&details->result());
}

const Symbol* Translator::symbol(const semantics::Symbol* original) {
  if (!original) return nullptr;
  const semantics::Symbol& ultimate = original->GetUltimate();
  if (const auto known = symbols_.find(&ultimate); known != symbols_.end()) return known->second;
  Symbol& copy = result_.symbols.emplace_back();
  symbols_[&ultimate] = &copy;
  copy.kind = kind_of(ultimate);
  copy.name = ultimate.name().ToString();
  if (copy.kind == Kind::kOther) return &copy;
  const Scope& owner = ultimate.owner();
  if (owner.kind() == Scope::Kind::Module && owner.GetName())
    copy.module = owner.GetName()->ToString();
  copy.declared_at = locate({ultimate.name().begin(), ultimate.name().size()});
  copy.intent = intent_of(ultimate);
  copy.is_allocatable = ultimate.attrs().test(Attr::ALLOCATABLE);
  copy.is_pointer = ultimate.attrs().test(Attr::POINTER);
  copy.is_dummy = semantics::IsDummy(ultimate);
  copy.is_optional = ultimate.attrs().test(Attr::OPTIONAL);
  copy.is_value = ultimate.attrs().test(Attr::VALUE);
  copy.is_private = ultimate.attrs().test(Attr::PRIVATE);
  copy.has_save_attribute =
      owner.hasSAVE() || (ultimate.attrs() & ~ultimate.implicitAttrs()).test(Attr::SAVE);
  copy.is_parent = ultimate.test(Flag::ParentComp);
  copy.is_implicit = ultimate.test(Flag::Implicit);
  copy.is_in_block = owner.kind() == Scope::Kind::BlockConstruct;
  if (const auto declared = evaluate::DynamicType::From(ultimate)) copy.type = type(*declared);
  if (copy.kind == Kind::kVariable || copy.kind == Kind::kProcedure ||
      copy.kind == Kind::kProcedurePointer)
    copy.link_name = link_name_of(ultimate, copy.kind);

  if (const auto* list = ultimate.detailsIf<semantics::NamelistDetails>()) {
    for (const semantics::Symbol& member : list->objects()) copy.members.push_back(symbol(&member));
  } else if (const auto* block = ultimate.detailsIf<semantics::CommonBlockDetails>()) {
    for (const auto& member : block->objects()) copy.members.push_back(symbol(&*member));
  } else if (copy.kind <= Kind::kAssociate) {
    describe_data(copy, ultimate);
  } else if (copy.kind != Kind::kIntrinsic) {
    describe_procedure(copy, ultimate);
  }
  return &copy;
}

void Translator::describe_value(Tree& tree, const evaluate::GenericExprWrapper* expression) {
  if (!expression || !expression->v) return;
  const semantics::SomeExpr& value = *expression->v;
  if (const auto declared = value.GetType()) tree.type = type(*declared);
  tree.rank = value.Rank();
  tree.constant = constant_of(value);
  describe_call(tree, evaluate::UnwrapProcedureRef(value));
}

void Translator::describe_assignment(Tree& tree,
                                     const evaluate::GenericAssignmentWrapper* assignment) {
  if (assignment && assignment->v)
    describe_call(tree, std::get_if<evaluate::ProcedureRef>(&assignment->v->u));
}

void Translator::describe_type(Tree& tree, const semantics::DerivedTypeSpec* type) {
  if (type) tree.type = {Category::kDerived, 0, derived_type(*type)};
}

void Translator::describe_call(Tree& tree, const evaluate::ProcedureRef* call) {
  if (call) tree.symbol = symbol(call->proc().GetSymbol());
}

void Translator::describe_scope(Tree& tree, const Scope& global, std::string_view last_statement) {
  const Scope* scope = innermost_unit(global, {last_statement.data(), last_statement.size()});
  if (!scope) return;
  result_.is_resolved = true;
  tree.symbol = symbol(scope->symbol());
  for (const auto& [name, member] : *scope) {
    const semantics::Symbol& ultimate = member->GetUltimate();
    const bool is_data =
        kind_of(ultimate) == Kind::kVariable || kind_of(ultimate) == Kind::kProcedurePointer;
    if (is_data && !member->has<semantics::HostAssocDetails>() &&
        !ultimate.test(Flag::CompilerCreated))
      tree.variables.emplace_back(name.ToString(), symbol(&ultimate));
  }
}

}  // namespace ferry::frontend::fortran
