// Gives each name its storage, and decides how a kernel gets at the variables around it.
#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {

using namespace clang;
using ir::Node;
using ir::Op;

const ValueDecl* root_declaration(const Expr* entry) {
  entry = entry->IgnoreParenCasts();
  if (const auto* section = dyn_cast<ArraySectionExpr>(entry))
    return root_declaration(section->getBase());
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(entry))
    return root_declaration(element->getBase());
  if (const auto* member = dyn_cast<MemberExpr>(entry)) {
    const bool is_own = isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts());
    return is_own ? member->getMemberDecl() : root_declaration(member->getBase());
  }
  const auto* name = dyn_cast<DeclRefExpr>(entry);
  if (!name) return nullptr;
  if (const auto* alias = dyn_cast<OMPCapturedExprDecl>(name->getDecl());
      alias && alias->hasInit()) {
    return root_declaration(alias->getInit());
  }
  return cast<ValueDecl>(name->getDecl()->getCanonicalDecl());
}

std::string written_name(const NamedDecl* declaration) {
  PrintingPolicy policy = declaration->getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration->printQualifiedName(stream, policy);
  return name;
}

ir::Scalar scalar_of(QualType type) {
  if (type->isIntegralOrEnumerationType()) return ir::Scalar::kInteger;
  const bool is_address = type->isPointerType() || type->isReferenceType() || type->isNullPtrType();
  return is_address ? ir::Scalar::kAddress : ir::Scalar::kOther;
}

bool is_aggregate(QualType type) {
  return type->isRecordType() || type->isArrayType();
}

std::int64_t FunctionBuilder::add_variable(ir::Variable variable) {
  function_.variables.push_back(std::move(variable));
  return function_.variables.size() - 1;
}

void FunctionBuilder::bind(const Decl* declaration, Node address) {
  (open_.empty() ? bindings_
                 : open_.back().bindings)[declaration ? declaration->getCanonicalDecl() : nullptr] =
      std::move(address);
}

void FunctionBuilder::bind_parameters(const FunctionDecl* definition) {
  const ir::Span scope = function_.declaration;
  if (is_aggregate(definition->getReturnType())) {
    result_ = ir::load_pointer(ir::local(add_variable({.is_reference = true})));
  }
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  if (method && method->isImplicitObjectMemberFunction()) {
    const bool is_closure = method->getParent()->isLambda();
    const std::int64_t self = add_variable({.name = is_closure ? "" : "this",
                                            .type = unit.type_id(method->getThisType()),
                                            .is_self = !is_closure,
                                            .scope = scope});
    bind(nullptr, ir::load_pointer(ir::local(self)));
    if (is_closure) bind_captures(method->getParent());
  }
  for (const ParmVarDecl* parameter : definition->parameters()) {
    const QualType type = parameter->getType();
    const bool is_reference = type->isReferenceType() || is_aggregate(type);
    const Node storage = ir::local(add_variable(
        {parameter->getNameAsString(), unit.type_id(type.getNonReferenceType()), is_reference,
         false, source.span(SourceRange(parameter->getLocation())), scope}));
    bind(parameter, is_reference ? ir::load_pointer(storage) : storage);
  }
  function_.parameters = function_.variables.size();
}

void FunctionBuilder::bind_captures(const CXXRecordDecl* closure) {
  const Node self = bindings_[nullptr];
  llvm::DenseMap<const ValueDecl*, FieldDecl*> fields;
  FieldDecl* this_field = nullptr;
  closure->getCaptureFields(fields, this_field);
  const auto address_in = [&](const FieldDecl* field, bool is_indirect) {
    Node slot = ir::add(self, ir::constant(unit.offset_of(field)));
    return is_indirect ? ir::load_pointer(std::move(slot)).with(ir::kLookedUp).with(ir::kPerhaps)
                       : slot;
  };
  for (const auto& [variable, field] : fields) {
    bind(variable, address_in(field, field->getType()->isReferenceType()));
    captures_.insert(variable->getCanonicalDecl());
  }
  if (this_field) bind(nullptr, address_in(this_field, this_field->getType()->isPointerType()));
}

void FunctionBuilder::build(const FunctionDecl* definition) {
  definition_ = definition;
  bind_parameters(definition);
  function_.body = scoped(function_.declaration, false, [&] {
    Node body = bare_statement(definition->getBody());
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition)) {
      return ir::then(construct_parts(constructor), std::move(body));
    }
    const auto* destructor = dyn_cast<CXXDestructorDecl>(definition);
    return destructor ? ir::make(Op::kScope, std::move(body), destroy_parts(destructor)) : body;
  });
}

Node FunctionBuilder::build_initializer(const VarDecl* global) {
  Node address = ir::make(Op::kGlobal).valued(unit.global_id(global));
  // A static local is set when control first gets there, from whatever is in scope then.
  if (global->isStaticLocal() &&
      !global->getInit()->isConstantInitializer(context, global->getType()->isReferenceType())) {
    return ir::make(Op::kEscape, std::move(address));
  }
  blocks_.emplace_back();  // whose temporaries last as long as the program
  return ir::make(Op::kStatement,
                  initialize(std::move(address), global->getType(), global->getInit()))
      .at(source.span(global->getSourceRange()));
}

Node FunctionBuilder::scoped(const ir::Span& span, bool is_expression,
                             llvm::function_ref<Node()> body) {
  blocks_.push_back({span, {}, is_expression});
  Node code = body();
  std::vector<Node> cleanups = std::move(blocks_.back().cleanups);
  blocks_.pop_back();
  if (cleanups.empty()) return code;
  std::ranges::reverse(cleanups);
  return ir::make(Op::kScope, std::move(code), ir::sequence(std::move(cleanups)));
}

Node FunctionBuilder::temporary(QualType type, std::vector<Node>& code) {
  const Node storage = ir::local(add_variable({.type = unit.type_id(type)}));
  code.push_back(ir::make(Op::kDeclare, storage, size_of(type)));
  blocks_.back().cleanups.push_back(ir::make(Op::kEndLife, storage, Node{}));
  return storage;
}

Node FunctionBuilder::remember(Node value, ir::Scalar scalar, std::vector<Node>& code) {
  if (value.op == Op::kLocal || value.op == Op::kGlobal || value.op == Op::kConstant) return value;
  const Node storage = temporary(context.VoidPtrTy, code);
  code.push_back(ir::store(storage, std::move(value), scalar));
  return ir::load(storage, scalar);
}

// The variable itself is not followed, but its initializer may map other data.
Node FunctionBuilder::initialize_once(const VarDecl* variable) {
  const Expr* initializer = variable->getInit();
  if (!variable->isStaticLocal() || !initializer || !variable->getType()->isScalarType() ||
      initializer->isConstantInitializer(context, false))
    return {};
  Node value = expression(initializer);
  if (!ir::has_call(value)) return {};
  const Node guard = unit.runtime_variable("guard " + std::to_string(unit.global_id(variable)));
  Node first_time =
      ir::then(ir::store(guard, ir::constant(1), ir::Scalar::kInteger).with(ir::kUnwatched),
               ir::make(Op::kEscape, std::move(value)));
  return ir::make(Op::kIf, ir::load(guard, ir::Scalar::kInteger).with(ir::kUnwatched), Node{},
                  std::move(first_time));
}

Node FunctionBuilder::declare(const VarDecl* variable) {
  if (variable->hasGlobalStorage()) return initialize_once(variable);
  const QualType type = variable->getType();
  const ir::Span span = source.span(SourceRange(variable->getLocation()));
  ir::Span scope = blocks_.back().span;
  scope.begin = span.begin;
  if (variable->isNRVOVariable() && result_) {
    function_.variables[result_[0].value] = {
        variable->getNameAsString(), unit.type_id(type), true, false, span, scope};
    bind(variable, result_);
    return variable->hasInit() ? initialize(result_, type, variable->getInit()) : Node{};
  }
  const std::string name = variable->isImplicit() ? "" : variable->getNameAsString();
  const Node storage = ir::local(add_variable({name, unit.type_id(type.getNonReferenceType()),
                                               type->isReferenceType(), false, span, scope}));
  bind(variable, type->isReferenceType() ? ir::load_pointer(storage) : storage);

  const Expr* initializer = variable->getInit();
  const bool is_zeroed = initializer && isa<InitListExpr>(initializer) && type->isRecordType();
  Node declaration = ir::make(Op::kDeclare, storage, size_of(type)).with(ir::kZeroed, is_zeroed);
  Node initialization = initializer ? initialize(storage, type, initializer) : Node{};
  const ir::Span end{scope.file, scope.end - 1, scope.end, scope.in_macro};
  blocks_.back().cleanups.push_back(
      ir::make(Op::kEndLife, storage, destroy(storage, type, end)).at(end));
  return ir::then(std::move(declaration), std::move(initialization));
}

Node FunctionBuilder::address_of(const ValueDecl* declaration) {
  return address_of(declaration ? cast<ValueDecl>(declaration->getCanonicalDecl()) : nullptr,
                    open_.size());
}

Node FunctionBuilder::address_of(const ValueDecl* declaration, std::size_t depth) {
  const auto& bindings = depth == 0 ? bindings_ : open_[depth - 1].bindings;
  if (const auto bound = bindings.find(declaration); bound != bindings.end()) return bound->second;
  if (depth == 0) {
    const auto* variable = dyn_cast_or_null<VarDecl>(declaration);
    if (!variable || !variable->hasGlobalStorage()) return ir::unknown(ir::Scalar::kAddress);
    Node storage = ir::make(Op::kGlobal).valued(unit.global_id(variable));
    return variable->getType()->isReferenceType() ? ir::load_pointer(std::move(storage)) : storage;
  }
  Node outside = address_of(declaration, depth - 1);
  OpenDirective& open = open_[depth - 1];
  if (!open.implicit || !captures_variables_ || outside.op == Op::kUnknown) return outside;
  Node inside = capture(declaration, std::move(outside), open);
  return open.bindings[declaration] = std::move(inside);
}

std::optional<Node> FunctionBuilder::privatized_member(const MemberExpr* member) {
  if (!isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())) return std::nullopt;
  for (const OpenDirective& open : llvm::reverse(open_)) {
    const auto bound = open.bindings.find(member->getMemberDecl()->getCanonicalDecl());
    if (bound != open.bindings.end()) return bound->second;
    if (open.implicit) break;
  }
  return std::nullopt;
}

Node FunctionBuilder::capture(const ValueDecl* declaration, Node address, OpenDirective& kernel) {
  const auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  if (variable && variable->hasGlobalStorage() && address.op == Op::kGlobal &&
      unit.is_on_device(variable))
    return address;
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(definition_);
  const bool knows_this = method && !method->getParent()->isLambda();
  if (!declaration && !knows_this)
    return ir::then(ir::make(Op::kEscape, std::move(address)), ir::unknown(ir::Scalar::kAddress));
  const QualType type = declaration ? declaration->getType().getNonReferenceType()
                                    : method->getFunctionObjectParameterType();

  auto [is_private, item] = kernel.implicit(declaration, type);
  item.implicit = true;
  item.name = declaration ? declaration->getNameAsString() : "this";
  item.type = unit.type_id(type);
  item.span = item.clause = kernel.directive.span;
  item.address = address;
  // The size of a variable-length array is worked out before the kernel starts.
  {
    const llvm::SaveAndRestore unbound(kernel.bindings, decltype(kernel.bindings)());
    without_capturing([&] { item.bytes = size_of(type); });
  }
  std::vector<ir::Item>& items = kernel.directive.items;
  if (is_private && !kernel.mapped.contains(declaration)) {
    if (item.action == ir::Action::kTrusted) item.address = ir::load_pointer(address);
    item.variable = add_variable({.name = item.name, .type = item.type});
    items.push_back(item);
    return ir::local(item.variable);
  }
  if (!kernel.mapped.contains(declaration)) {
    kernel.implicit_types.emplace_back(items.size(), type);
    items.push_back(item);
  }
  if (address.op == Op::kLocal || address.op == Op::kGlobal) return address;
  items.push_back({.action = ir::Action::kLookUp,
                   .implicit = true,
                   .address = std::move(address),
                   .variable = add_variable({.is_reference = true}),
                   .name = item.name,
                   .span = item.span});
  return ir::load_pointer(ir::local(items.back().variable));
}

}  // namespace ferry::frontend
