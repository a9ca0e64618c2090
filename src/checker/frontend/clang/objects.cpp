// Lowers what makes and unmakes objects: initializers, constructors, destructors, new and delete.
#include "checker/frontend/clang/function_builder.h"
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

constexpr std::size_t kMostElementsFollowed = 64;

// Looks through nodes that only pass on the object that their operand makes.
const Expr* maker_of(const Expr* code) {
  code = code->IgnoreParens();
  if (const auto* bound = dyn_cast<CXXBindTemporaryExpr>(code))
    return maker_of(bound->getSubExpr());
  if (const auto* constant = dyn_cast<ConstantExpr>(code)) return maker_of(constant->getSubExpr());
  if (const auto* omitted = dyn_cast<CXXDefaultArgExpr>(code)) return maker_of(omitted->getExpr());
  if (const auto* omitted = dyn_cast<CXXDefaultInitExpr>(code)) return maker_of(omitted->getExpr());
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(code))
    return maker_of(literal->getInitializer());
  if (const auto* list = dyn_cast<InitListExpr>(code); list && list->isTransparent())
    return maker_of(list->getInit(0));
  if (const auto* converted = dyn_cast<CastExpr>(code)) return maker_of(converted->getSubExpr());
  return code;
}

Node fill(Node address, Node bytes, const ir::Span& span) {
  return ir::make(Op::kWrite, std::move(address), std::move(bytes)).at(span);
}

}  // namespace

std::int64_t FunctionBuilder::base_offset(const CXXRecordDecl* derived,
                                          const CXXBaseSpecifier& base) const {
  const ASTRecordLayout& layout = context.getASTRecordLayout(derived);
  const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
  return (base.isVirtual() ? layout.getVBaseClassOffset(parent) : layout.getBaseClassOffset(parent))
      .getQuantity();
}

Node FunctionBuilder::materialize(const Expr* code, bool outlives_expression) {
  const QualType type = code->getType();
  const ir::Span span = source.span(code);
  const Node storage = ir::local(add_variable({.type = unit.type_id(type), .span = span}));
  Node made = ir::then(ir::make(Op::kDeclare, storage, size_of(type)),
                       initialize(storage, type, code), storage);
  Node end = ir::make(Op::kEndLife, storage, destroy(storage, type, span)).at(span);
  const auto owner = llvm::find_if(llvm::reverse(blocks_), [&](const Block& block) {
    return !outlives_expression || !block.is_expression;
  });
  owner->cleanups.push_back(std::move(end));
  return made;
}

// A C struct that is only read from needs no temporary.
Node FunctionBuilder::argument(const Expr* code) {
  const auto* read = dyn_cast<ImplicitCastExpr>(code->IgnoreParens());
  const bool is_struct_read =
      read && read->getCastKind() == CK_LValueToRValue && is_aggregate(code->getType());
  return expression(is_struct_read ? read->getSubExpr() : code);
}

Node FunctionBuilder::initialize(Node address, QualType type, const Expr* initializer) {
  if (const auto* wrapper = dyn_cast<ExprWithCleanups>(initializer)) {
    return scoped({}, true,
                  [&] { return initialize(std::move(address), type, wrapper->getSubExpr()); });
  }
  if (!is_aggregate(type))
    return store(std::move(address), expression(initializer), type, source.span(initializer));
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > kDeepestNesting)
    throw Unsupported{initializer->getBeginLoc(), "is nested too deeply"};
  return initialize_aggregate(std::move(address), type, maker_of(initializer));
}

Node FunctionBuilder::initialize_aggregate(Node address, QualType type, const Expr* initializer) {
  const ir::Span span = source.span(initializer);
  if (isa<ExprWithCleanups>(initializer)) return initialize(std::move(address), type, initializer);
  if (const auto* list = dyn_cast<InitListExpr>(initializer))
    return initialize_list(address, type, list->inits(), list);
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(initializer))
    return initialize_list(address, type, list->getInitExprs(), list);
  if (const auto* made = dyn_cast<CXXConstructExpr>(initializer))
    return construct(std::move(address), made);
  if (const auto* base = dyn_cast<CXXInheritedCtorInitExpr>(initializer)) {
    std::vector<Node> arguments{std::move(address)};
    for (const ParmVarDecl* parameter : definition_->parameters()) {
      const QualType own = parameter->getType();
      arguments.push_back(own->isReferenceType() || is_aggregate(own)
                              ? address_of(parameter)
                              : load(address_of(parameter), own, base));
    }
    return call(base->getConstructor(), std::move(arguments), span);
  }
  if (const auto* list = dyn_cast<CXXStdInitializerListExpr>(initializer)) {
    const auto count = context.getAsConstantArrayType(list->getSubExpr()->getType())->getZExtSize();
    return ir::then(ir::store(address, expression(list->getSubExpr()), Scalar::kAddress),
                    ir::store(ir::add(address, ir::constant(ir::kPointerSize)), ir::constant(count),
                              Scalar::kInteger));
  }
  if (const auto* lambda = dyn_cast<LambdaExpr>(initializer))
    return initialize_closure(address, lambda);
  if (const auto* called = dyn_cast<CallExpr>(initializer); called && called->isPRValue())
    return call_expression(called, std::move(address));
  if (const auto* choice = dyn_cast<ConditionalOperator>(initializer)) {
    return ir::make(Op::kIf, expression(choice->getCond()),
                    initialize(address, type, choice->getTrueExpr()),
                    initialize(address, type, choice->getFalseExpr()));
  }
  if (isa<ImplicitValueInitExpr, StringLiteral>(initializer))
    return fill(std::move(address), size_of(type), span);
  if (initializer->isGLValue() || isa<BinaryOperator, MemberExpr>(initializer)) {
    return ir::make(Op::kCopy, std::move(address), bare_expression(initializer), size_of(type))
        .valued(unit.type_id(type))
        .at(span);
  }
  return ir::then(other_expression(initializer), ir::make(Op::kEscape, std::move(address)));
}

Node FunctionBuilder::initialize_list(const Node& address, QualType type,
                                      llvm::ArrayRef<Expr*> values, const Expr* whole) {
  std::vector<Node> code;
  const auto add = [&](std::int64_t offset, QualType part) {
    if (values.empty()) return;
    code.push_back(
        initialize(ir::add(address, ir::constant(offset)), part, values.consume_front()));
  };
  if (const ArrayType* array = context.getAsArrayType(type)) {
    const QualType element = array->getElementType();
    const bool is_text = values.size() == 1 && isa<StringLiteral>(values[0]->IgnoreParens());
    code.push_back(fill(address, size_of(type), source.span(whole)));
    if (is_text || (element->isArithmeticType() && values.size() > kMostElementsFollowed))
      values = {};
    for (std::int64_t offset = 0; !values.empty(); offset += unit.size_of(element))
      add(offset, element);
    return ir::sequence(std::move(code));
  }
  const RecordDecl* record = type->getAsRecordDecl()->getDefinition();
  if (record->isUnion()) {
    if (!values.empty()) add(0, values.front()->getType());
    return ir::sequence(std::move(code));
  }
  if (const auto* derived = dyn_cast<CXXRecordDecl>(record)) {
    for (const CXXBaseSpecifier& base : derived->bases())
      add(base_offset(derived, base), base.getType());
  }
  // A default member initializer may refer to the object that is being made.
  const llvm::SaveAndRestore made(being_initialized_, &address);
  for (const FieldDecl* field : record->fields()) {
    if (!field->isBitField()) {
      add(unit.offset_of(field), field->getType());
    } else if (!field->isUnnamedBitField() && !values.empty()) {
      values.consume_front();
    }
  }
  return ir::sequence(std::move(code));
}

Node FunctionBuilder::initialize_closure(const Node& address, const LambdaExpr* lambda) {
  if (!lambda->isGenericLambda()) unit.function_id(lambda->getCallOperator());
  std::vector<Node> code;
  for (const auto& [field, value] :
       llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits())) {
    if (value)
      code.push_back(initialize(ir::add(address, ir::constant(unit.offset_of(field))),
                                field->getType(), value));
  }
  return ir::sequence(std::move(code));
}

Node FunctionBuilder::construct(Node address, const CXXConstructExpr* code) {
  const CXXConstructorDecl* constructor = code->getConstructor();
  const ir::Span span = source.span(code);
  const QualType type = code->getType();
  if (std::optional<Node> modelled = construct_holder(*this, address, code))
    return std::move(*modelled);
  if (std::optional<Node> modelled = construct_callable(*this, address, code))
    return std::move(*modelled);
  if (is_complex(type) && !constructor->isTrivial())
    return construct_complex(*this, std::move(address), code);
  if (is_complex(context.getBaseElementType(type)) && !constructor->isTrivial())
    return fill(std::move(address), size_of(type), span);
  if (constructor->isTrivial()) {
    if (code->getNumArgs() == 0)
      return code->requiresZeroInitialization() ? fill(std::move(address), size_of(type), span)
                                                : Node{};
    return ir::make(Op::kCopy, std::move(address), expression(code->getArg(0)), size_of(type))
        .valued(unit.type_id(type))
        .at(span);
  }
  const auto construct_one = [&](Node object) {
    const bool is_opaque = unit.is_library(constructor) && !is_transparent(constructor);
    std::vector<Node> arguments{is_opaque ? library_object(std::move(object), type)
                                          : std::move(object)};
    for (const Expr* value : code->arguments()) {
      arguments.push_back(is_opaque ? library_argument(*this, value, constructor)
                                    : expression(value));
    }
    return call(constructor, std::move(arguments), span);
  };
  if (!type->isArrayType()) return construct_one(std::move(address));
  const Node element = size_of(context.getBaseElementType(type));
  return each_pass(ir::make(Op::kDivide, size_of(type), element), [&](Node index) {
    return construct_one(ir::add(address, ir::multiply(std::move(index), element)));
  });
}

Node FunctionBuilder::construct_parts(const CXXConstructorDecl* constructor) {
  const CXXRecordDecl* record = constructor->getParent();
  std::vector<Node> code;
  for (const CXXCtorInitializer* part : constructor->inits()) {
    std::int64_t offset = 0;
    QualType type = part->getInit()->getType();
    if (const FieldDecl* field = part->getAnyMember()) {
      if (field->isBitField()) continue;
      const ValueDecl* named = part->isIndirectMemberInitializer()
                                   ? static_cast<const ValueDecl*>(part->getIndirectMember())
                                   : field;
      offset = context.getFieldOffset(named) / context.getCharWidth();
      type = field->getType();
    } else if (part->isBaseInitializer()) {
      for (const CXXBaseSpecifier& base :
           llvm::concat<const CXXBaseSpecifier>(record->bases(), record->vbases())) {
        if (context.hasSameUnqualifiedType(base.getType(), type))
          offset = base_offset(record, base);
      }
    }
    code.push_back(
        initialize(ir::add(address_of(nullptr), ir::constant(offset)), type, part->getInit()));
  }
  if (record->isDynamicClass()) {
    code.push_back(
        ir::store(address_of(nullptr), ir::constant(unit.class_id(record)), Scalar::kInteger));
  }
  return ir::sequence(std::move(code));
}

Node FunctionBuilder::destroy(Node address, QualType type, const ir::Span& span) {
  if (type.isDestructedType() != QualType::DK_cxx_destructor) return {};
  if (type->isArrayType()) {
    const QualType element = context.getBaseElementType(type);
    return each_pass(ir::make(Op::kDivide, size_of(type), size_of(element)), [&](Node index) {
      return destroy(ir::add(address, ir::multiply(std::move(index), size_of(element))), element,
                     span);
    });
  }
  if (const Holder holder = holder_of(type))
    return destroy_holder(*this, std::move(address), holder, span);
  const CXXDestructorDecl* destructor = type->getAsCXXRecordDecl()->getDestructor();
  if (!destructor || (unit.is_library(destructor) && !is_transparent(destructor))) return {};
  return call(destructor, {std::move(address)}, span);
}

Node FunctionBuilder::destroy_parts(const CXXDestructorDecl* destructor) {
  const CXXRecordDecl* record = destructor->getParent();
  const ir::Span end = source.span(SourceRange(destructor->getEndLoc()));
  std::vector<Node> code;
  const auto add = [&](std::int64_t offset, QualType type) {
    code.push_back(destroy(ir::add(address_of(nullptr), ir::constant(offset)), type, end));
  };
  for (const CXXBaseSpecifier& base : record->bases())
    add(base_offset(record, base), base.getType());
  for (const FieldDecl* field : record->fields()) add(unit.offset_of(field), field->getType());
  std::ranges::reverse(code);
  return ir::sequence(std::move(code));
}

Node FunctionBuilder::allocate(const CXXNewExpr* code) {
  const ir::Span span = source.span(code);
  const QualType type = code->getAllocatedType();
  std::vector<Node> parts;
  const std::optional<const Expr*> length = code->getArraySize();
  const Node count =
      length && *length ? remember(expression(*length), Scalar::kInteger, parts) : ir::constant(1);
  const Node bytes = ir::multiply(count, size_of(type));
  const FunctionDecl* allocator = code->getOperatorNew();
  Node block = allocator->isReservedGlobalPlacementOperator() ? expression(code->getPlacementArg(0))
               : unit.is_library(allocator) ? ir::make(Op::kAllocate, bytes).at(span)
                                            : call(allocator, {bytes}, span);
  const Node address = remember(std::move(block), Scalar::kAddress, parts);
  const Expr* initializer = code->getInitializer();
  const auto* made = dyn_cast_or_null<CXXConstructExpr>(initializer);
  if (initializer && !code->isArray()) {
    parts.push_back(initialize(address, type, initializer));
  } else if (made && !made->getConstructor()->isTrivial()) {
    parts.push_back(each_pass(count, [&](Node index) {
      return construct_default(
          *this, ir::add(address, ir::multiply(std::move(index), size_of(type))), type, span);
    }));
  } else if (initializer && (!made || made->requiresZeroInitialization())) {
    parts.push_back(fill(address, bytes, span));
    if (isa<InitListExpr>(initializer) && initializer->getType()->isConstantArrayType())
      parts.push_back(initialize(address, initializer->getType(), initializer));
  }
  parts.push_back(address);
  return ir::sequence(std::move(parts));
}

Node FunctionBuilder::deallocate(const CXXDeleteExpr* code) {
  const ir::Span span = source.span(code);
  const QualType type = code->getDestroyedType();
  std::vector<Node> parts;
  const Node address = remember(expression(code->getArgument()), Scalar::kAddress, parts);
  parts.push_back(delete_object(*this, address, type, code->isArrayForm(), span));
  return ir::sequence(std::move(parts));
}

}  // namespace ferry::frontend
