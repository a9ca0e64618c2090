// Lowers expressions on scalars and addresses.
#include "checker/frontend/clang/clause_items.h"
#include "checker/frontend/clang/function_builder.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

Node negation(Node operand) {
  return ir::make(Op::kNot, std::move(operand));
}

Node unfollowed(Scalar scalar, Node left, Node right = {}) {
  return ir::make(Op::kUnknown, std::move(left), std::move(right)).yielding(scalar);
}

std::optional<std::int64_t> integer_value(const Expr* code, const ASTContext& context) {
  Expr::EvalResult result;
  if (code->isValueDependent() || !code->EvaluateAsInt(result, context)) return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

// As in `size - 1`, or a signed number that is made unsigned.
bool may_wrap(const Expr* operand) {
  operand = operand->IgnoreParens();
  if (!operand->getType()->isUnsignedIntegerType() ||
      isa<IntegerLiteral>(operand->IgnoreParenCasts()))
    return false;
  if (const auto* cast = dyn_cast<CastExpr>(operand))
    return cast->getSubExpr()->getType()->isSignedIntegerType() || may_wrap(cast->getSubExpr());
  const auto* sum = dyn_cast<BinaryOperator>(operand);
  return sum && (sum->getOpcode() == BO_Sub || may_wrap(sum->getLHS()) || may_wrap(sum->getRHS()));
}

Node comparison(const BinaryOperator* code, Node left, Node right) {
  const BinaryOperatorKind op = code->getOpcode();
  if (op == BO_GT || op == BO_LE) std::swap(left, right);
  Node test = ir::make(op == BO_EQ || op == BO_NE ? Op::kEqual : Op::kLess, std::move(left),
                       std::move(right))
                  .with(ir::kPerhaps, may_wrap(code->getLHS()) || may_wrap(code->getRHS()));
  return op == BO_NE || op == BO_LE || op == BO_GE ? negation(std::move(test)) : test;
}

// Whether the array may be longer than its type says, as in the old way to end a struct.
bool may_be_flexible(const Expr* array, std::int64_t extent) {
  return extent <= 1 && isa<MemberExpr>(array->IgnoreParens());
}

}  // namespace

Node FunctionBuilder::size_of(QualType type) {
  if (const VariableArrayType* array = context.getAsVariableArrayType(type)) {
    Node count = array->getSizeExpr() ? expression(array->getSizeExpr()) : ir::unknown();
    return ir::multiply(std::move(count), size_of(array->getElementType()));
  }
  const std::int64_t size = unit.size_of(type);
  return size > 0 ? ir::constant(size) : ir::unknown();
}

Node FunctionBuilder::load(Node address, QualType type, const Stmt* where) {
  return ir::load(std::move(address), scalar_of(type), unit.size_of(type)).at(source.span(where));
}

Node FunctionBuilder::store(Node address, Node value, QualType type, const ir::Span& span) {
  return ir::store(std::move(address), std::move(value), scalar_of(type), unit.size_of(type))
      .at(span);
}

Node FunctionBuilder::each_pass(Node count, const std::function<Node(Node index)>& body) {
  std::vector<Node> code;
  const Node counter = temporary(context.LongTy, code);
  code.push_back(ir::store(counter, ir::constant(0), Scalar::kInteger));
  const Node index = ir::load(counter, Scalar::kInteger);
  code.push_back(
      ir::make(Op::kCount, index, std::move(count), ir::constant(1), body(index)).valued(1));
  return ir::sequence(std::move(code));
}

Node FunctionBuilder::expression(const Expr* code) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > kDeepestNesting) throw Unsupported{code->getBeginLoc(), "is nested too deeply"};
  if (code->containsErrors())
    throw Unsupported{code->getBeginLoc(), "uses something that Clang could not parse"};
  if (std::optional<Node> constant = as_constant(code)) return std::move(*constant);
  if (code->isPRValue() && is_aggregate(code->getType())) return materialize(code, false);
  return bare_expression(code);
}

// Keeps the names of macros, enumerators and global constants, for use in fixes.
std::optional<Node> FunctionBuilder::as_constant(const Expr* code) {
  if (!code->isPRValue() || !code->getType()->isIntegralOrEnumerationType()) return std::nullopt;
  std::string name = source.macro_name(code);
  const Expr* core = code->IgnoreParenImpCasts();
  SourceLocation defined_at = code->getBeginLoc();
  if (const auto* named = dyn_cast<DeclRefExpr>(core); named && name.empty()) {
    defined_at = named->getDecl()->getLocation();
    const auto* variable = dyn_cast<VarDecl>(named->getDecl());
    const bool is_local = variable && variable->hasLocalStorage();
    // A closure can use a local constant without holding it.
    if (is_local && address_of(variable).op != Op::kUnknown) return std::nullopt;
    if (!is_local) name = source.text(named);
  } else if (name.empty() &&
             !isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, UnaryExprOrTypeTraitExpr,
                  ConstantExpr, SubstNonTypeTemplateParmExpr, OffsetOfExpr, SizeOfPackExpr,
                  TypeTraitExpr>(core)) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> value = integer_value(code, context);
  if (!value) return std::nullopt;
  Node constant = ir::constant(*value);
  if (name.empty())
    return source.is_part_of_constant(core) ? std::move(constant).at(source.span(core)) : constant;
  if (*value <= 1 && context.getSourceManager().isInSystemHeader(
                         context.getSourceManager().getSpellingLoc(defined_at)))
    return constant;  // such as NULL or true
  // As in `#define N 50 + 50`.
  const bool needs_brackets = isa<BinaryOperator, ConditionalOperator>(code->IgnoreImpCasts());
  constant.text = needs_brackets ? "(" + name + ")" : name;
  unit.unit.constants[constant.text][source.offset_in_main_file(defined_at)] = *value;
  return constant;
}

Node FunctionBuilder::bare_expression(const Expr* code) {
  if (const auto* converted = dyn_cast<CastExpr>(code)) return conversion(converted);
  if (const auto* operation = dyn_cast<BinaryOperator>(code)) return binary(operation);
  if (const auto* called = dyn_cast<CallExpr>(code)) return call_expression(called, {});
  switch (code->getStmtClass()) {
    case Stmt::DeclRefExprClass:
      return reference(cast<DeclRefExpr>(code));
    case Stmt::MemberExprClass:
      return member(cast<MemberExpr>(code));
    case Stmt::ArraySubscriptExprClass:
      return subscript(cast<ArraySubscriptExpr>(code));
    case Stmt::ArraySectionExprClass:
      return every_element(*this, cast<ArraySectionExpr>(code));
    case Stmt::UnaryOperatorClass:
      return unary(cast<UnaryOperator>(code));
    case Stmt::ParenExprClass:
      return expression(cast<ParenExpr>(code)->getSubExpr());
    case Stmt::CXXThisExprClass:
      return default_initialized_ ? *default_initialized_ : address_of(nullptr);
    case Stmt::ConditionalOperatorClass: {
      const auto* choice = cast<ConditionalOperator>(code);
      return ir::make(Op::kIf, expression(choice->getCond()), expression(choice->getTrueExpr()),
                      expression(choice->getFalseExpr()));
    }
    case Stmt::CXXNewExprClass:
      return allocate(cast<CXXNewExpr>(code));
    case Stmt::CXXDeleteExprClass:
      return deallocate(cast<CXXDeleteExpr>(code));
    case Stmt::MaterializeTemporaryExprClass: {
      const auto* made = cast<MaterializeTemporaryExpr>(code);
      return materialize(made->getSubExpr(), made->getExtendingDecl() != nullptr);
    }
    case Stmt::CompoundLiteralExprClass:
      return materialize(cast<CompoundLiteralExpr>(code)->getInitializer(), true);
    case Stmt::ExprWithCleanupsClass:
      return scoped({}, true, [&] { return expression(cast<FullExpr>(code)->getSubExpr()); });
    default:
      return other_expression(code);
  }
}

Node FunctionBuilder::other_expression(const Expr* code) {
  if (const auto* wrapper = dyn_cast<FullExpr>(code)) return expression(wrapper->getSubExpr());
  if (const auto* omitted = dyn_cast<CXXDefaultArgExpr>(code))
    return expression(omitted->getExpr());
  if (const auto* omitted = dyn_cast<CXXDefaultInitExpr>(code)) {
    const llvm::SaveAndRestore self(default_initialized_, being_initialized_);
    return expression(omitted->getExpr());
  }
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(code))
    return expression(rewritten->getSemanticForm());
  if (const auto* generic = dyn_cast<GenericSelectionExpr>(code))
    return expression(generic->getResultExpr());
  if (const auto* compound = dyn_cast<StmtExpr>(code)) return block(compound->getSubStmt());
  if (const auto* variant = dyn_cast<PseudoObjectExpr>(code); variant && variant->getResultExpr())
    return expression(variant->getResultExpr());
  if (const auto* list = dyn_cast<InitListExpr>(code))
    return list->getNumInits() > 0 ? expression(list->getInit(0)) : ir::constant(0);
  if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(code))
    return size_of(size->getTypeOfArgument());
  if (isa<StringLiteral, PredefinedExpr>(code)) return ir::make(Op::kLiteral);
  if (isa<CXXThrowExpr>(code)) return ir::make(Op::kStop).with(ir::kPerhaps).at(source.span(code));
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(
          code) &&
      scalar_of(code->getType()) != Scalar::kOther) {
    return ir::constant(0);
  }
  if (isa<CoroutineSuspendExpr>(code)) throw Unsupported{code->getBeginLoc(), "is a coroutine"};

  // Of anything else, only that it may do what it likes with the addresses in it is known.
  Node rest = ir::unknown(code->isGLValue() ? Scalar::kAddress : scalar_of(code->getType()));
  for (const Stmt* child : code->children()) {
    const auto* operand = dyn_cast_or_null<Expr>(child);
    if (operand && !isa<OpaqueValueExpr>(operand))
      rest.operands.push_back(ir::make(Op::kEscape, expression(operand)));
  }
  return rest;
}

Node FunctionBuilder::discard_value(const Expr* code) {
  if (const auto* wrapper = dyn_cast<ExprWithCleanups>(code)) {
    return scoped({}, true, [&] { return discard_value(wrapper->getSubExpr()); });
  }
  const llvm::SaveAndRestore unused(discarded_, code->IgnoreParens());
  return expression(code);
}

Node FunctionBuilder::reference(const DeclRefExpr* code) {
  const ValueDecl* declaration = code->getDecl();
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    return ir::make(Op::kFunction).valued(unit.function_id(function));
  if (const auto* part = dyn_cast<BindingDecl>(declaration);
      part && part->getBinding() && !captures_.contains(part))
    return expression(part->getBinding());
  // Clang puts a variable of its own in place of some expressions in OpenMP clauses.
  if (const auto* alias = dyn_cast<OMPCapturedExprDecl>(declaration); alias && alias->hasInit()) {
    const Expr* original = alias->getInit();
    return original->isGLValue() ? expression(original) : materialize(original, false);
  }
  Node address = address_of(declaration);
  if (address.op == Op::kGlobal) address.span = source.span(code);
  return address;
}

Node FunctionBuilder::member(const MemberExpr* code) {
  if (std::optional<Node> copy = privatized_member(code)) return std::move(*copy);
  const auto* field = dyn_cast<FieldDecl>(code->getMemberDecl());
  if (!field)
    return isa<VarDecl>(code->getMemberDecl()) ? address_of(code->getMemberDecl())
                                               : ir::unknown(Scalar::kAddress);
  Node address = ir::add(expression(code->getBase()), ir::constant(unit.offset_of(field)));
  if (field->isBitField())
    return unfollowed(Scalar::kAddress,
                      ir::make(Op::kWrite, std::move(address), ir::constant(1)).with(ir::kPerhaps));
  return field->getType()->isReferenceType()
             ? ir::load_pointer(std::move(address)).at(source.span(code))
             : address;
}

Node FunctionBuilder::subscript(const ArraySubscriptExpr* code) {
  const Expr* base = code->getBase();
  if (!base->getType()->isPointerType() && !base->getType()->isPlaceholderType())
    return unfollowed(Scalar::kAddress, expression(base));
  Node index = expression(code->getIdx());
  const Expr* array = base->IgnoreParenImpCasts();
  if (const ConstantArrayType* type = context.getAsConstantArrayType(array->getType())) {
    const auto extent = static_cast<std::int64_t>(type->getZExtSize());
    if (!may_be_flexible(array, extent))
      index = ir::make(Op::kWithin, std::move(index)).valued(extent);
  }
  return ir::add(first_element(*this, base),
                 ir::multiply(std::move(index), size_of(entry_type(code))));
}

Node FunctionBuilder::read(const CastExpr* code) {
  const Expr* place = code->getSubExpr()->IgnoreParens();
  if (const auto* choice = dyn_cast<ConditionalOperator>(place)) {
    Node condition = expression(choice->getCond());
    Node first = load(expression(choice->getTrueExpr()), code->getType(), choice->getTrueExpr());
    return ir::make(
        Op::kIf, std::move(condition), std::move(first),
        load(expression(choice->getFalseExpr()), code->getType(), choice->getFalseExpr()));
  }
  // OpenMP looks up the pointers that a closure or `this` holds, as it does plain ones.
  const auto* name = dyn_cast<DeclRefExpr>(place);
  const auto* field = dyn_cast<MemberExpr>(place);
  const bool is_own_member = field && isa<CXXThisExpr>(field->getBase()->IgnoreParenImpCasts());
  const bool is_looked_up =
      (name && captures_.contains(name->getDecl()->getCanonicalDecl())) ||
      (is_own_member && is_in_kernel() && unit.unit.model == ir::Model::kOpenMp);
  return load(expression(place), code->getType(), place).with(ir::kLookedUp, is_looked_up);
}

Node FunctionBuilder::conversion(const CastExpr* code) {
  const Expr* operand = code->getSubExpr();
  switch (code->getCastKind()) {
    case CK_LValueToRValue:
      return read(code);
    case CK_NullToPointer:
      return ir::constant(0);
    case CK_IntegralToBoolean:
    case CK_PointerToBoolean:
      return negation(negation(expression(operand)));
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived: {
      const bool is_downward = code->getCastKind() == CK_BaseToDerived;
      const QualType derived = is_downward ? code->getType() : operand->getType();
      const CXXRecordDecl* record = derived->isPointerType() ? derived->getPointeeCXXRecordDecl()
                                                             : derived->getAsCXXRecordDecl();
      std::int64_t offset = 0;
      for (const CXXBaseSpecifier* base : code->path()) {
        offset += base_offset(record, *base);
        record = base->getType()->getAsCXXRecordDecl();
      }
      return ir::add(expression(operand), ir::constant(is_downward ? -offset : offset));
    }
    case CK_PointerToIntegral:
    case CK_Dynamic:
      return unfollowed(scalar_of(code->getType()), ir::make(Op::kEscape, expression(operand)));
    case CK_IntegralCast:
      if (context.getTypeSize(code->getType()) >=
          std::min(context.getTypeSize(operand->getType()), context.getTypeSize(context.IntTy)))
        return expression(operand);
      [[fallthrough]];
    case CK_IntegralToPointer:
    case CK_IntegralToFloating:
    case CK_FloatingToIntegral:
    case CK_FloatingToBoolean:
      if (const auto value =
              code->getType()->isIntegerType() ? integer_value(code, context) : std::nullopt)
        return ir::constant(*value);
      return unfollowed(scalar_of(code->getType()), expression(operand));
    default:
      return expression(operand);
  }
}

Node FunctionBuilder::unary(const UnaryOperator* code) {
  const Expr* operand = code->getSubExpr();
  const QualType type = operand->getType();
  if (code->isIncrementDecrementOp()) {
    std::vector<Node> parts;
    const bool yields_place = code->isGLValue() && code != discarded_;
    Node place =
        yields_place ? remember(expression(operand), Scalar::kAddress, parts) : expression(operand);
    Node previous = load({}, type, operand);
    previous.op = Op::kPrevious;
    Node step = type->isPointerType() ? size_of(type->getPointeeType()) : ir::constant(1);
    Node changed = ir::make(code->isIncrementOp() ? Op::kAdd : Op::kSubtract, std::move(previous),
                            std::move(step));
    Node stored = store(place, std::move(changed), type, source.span(operand))
                      .with(ir::kYieldsPrevious, code->isPostfix());
    return yields_place
               ? ir::then(ir::sequence(std::move(parts)), std::move(stored), std::move(place))
               : stored;
  }
  switch (code->getOpcode()) {
    case UO_Minus:
      return ir::make(Op::kSubtract, ir::constant(0), expression(operand));
    case UO_LNot:
      return negation(expression(operand));
    case UO_Not:
      return ir::make(Op::kSubtract, ir::constant(-1), expression(operand));
    case UO_Imag:
      return code->isGLValue() ? ir::add(expression(operand), size_of(code->getType()))
                               : expression(operand);
    default:
      return expression(operand);
  }
}

Node FunctionBuilder::binary(const BinaryOperator* code) {
  if (code->isAssignmentOp()) return assignment(code);
  const BinaryOperatorKind op = code->getOpcode();
  Node left = op == BO_Comma ? discard_value(code->getLHS()) : expression(code->getLHS());
  if (op == BO_Comma) return ir::then(std::move(left), expression(code->getRHS()));
  if (code->isLogicalOp())
    return ir::make(op == BO_LAnd ? Op::kAnd : Op::kOr, std::move(left),
                    expression(code->getRHS()));
  if (code->isRelationalOp() || code->isEqualityOp())
    return comparison(code, std::move(left), expression(code->getRHS()));
  if (code->isPtrMemOp())
    return unfollowed(Scalar::kAddress, ir::make(Op::kEscape, std::move(left)));
  if (code->isBitwiseOp() || code->isShiftOp()) {
    if (const auto value = integer_value(code, context)) return ir::constant(*value);
  }
  return arithmetic(op, std::move(left), code->getLHS()->getType(), code->getRHS());
}

Node FunctionBuilder::arithmetic(BinaryOperatorKind op, Node left, QualType left_type,
                                 const Expr* right_code) {
  constexpr std::int64_t kLongestShift = 40;
  Node right = expression(right_code);
  const QualType right_type = right_code->getType();
  if (left_type->isPointerType() && right_type->isPointerType()) {
    return ir::make(Op::kDivide, ir::make(Op::kSubtract, std::move(left), std::move(right)),
                    size_of(left_type->getPointeeType()));
  }
  if (left_type->isPointerType())
    right = ir::multiply(std::move(right), size_of(left_type->getPointeeType()));
  if (right_type->isPointerType())
    left = ir::multiply(std::move(left), size_of(right_type->getPointeeType()));
  if (scalar_of(left_type) == Scalar::kOther || scalar_of(right_type) == Scalar::kOther) {
    return unfollowed(scalar_of(left_type), std::move(left), std::move(right));
  }
  const std::int64_t amount = right.op == Op::kConstant ? right.value : -1;
  if ((op == BO_Shl || op == BO_Shr) && amount >= 0 && amount < kLongestShift) {
    return ir::make(op == BO_Shl ? Op::kMultiply : Op::kDivide, std::move(left),
                    ir::constant(std::int64_t{1} << amount));
  }
  if (op == BO_And && amount > 0 && llvm::isMask_64(amount) &&
      amount < (std::int64_t{1} << kLongestShift)) {
    // The low bits of a negative number are its remainder, moved up into the same range.
    const Node modulus = ir::constant(amount + 1);
    Node rest = ir::make(Op::kRemainder, std::move(left), modulus);
    if (left_type->isUnsignedIntegerType()) return rest;
    return ir::make(Op::kRemainder, ir::add(std::move(rest), modulus), modulus);
  }
  static const std::map<BinaryOperatorKind, Op> followed{
      {BO_Add, Op::kAdd},    {BO_Sub, Op::kSubtract},  {BO_Mul, Op::kMultiply},
      {BO_Div, Op::kDivide}, {BO_Rem, Op::kRemainder}, {BO_And, Op::kBitAnd},
      {BO_Or, Op::kBitOr}};
  const auto found = followed.find(op);
  if (found == followed.end())
    return unfollowed(Scalar::kInteger, std::move(left), std::move(right));
  return ir::make(found->second, std::move(left), std::move(right));
}

Node FunctionBuilder::assignment(const BinaryOperator* code) {
  const Expr* target = code->getLHS();
  const QualType type = target->getType();
  std::vector<Node> parts;
  const bool yields_place = is_aggregate(type) || (code->isGLValue() && code != discarded_);
  Node place =
      yields_place ? remember(expression(target), Scalar::kAddress, parts) : expression(target);
  Node stored;
  if (is_aggregate(type)) {
    stored = ir::make(Op::kCopy, place, argument(code->getRHS()), size_of(type))
                 .valued(unit.type_id(type))
                 .at(source.span(target));
  } else if (code->isCompoundAssignmentOp()) {
    Node previous = load({}, type, target);
    previous.op = Op::kPrevious;
    const BinaryOperatorKind op = BinaryOperator::getOpForCompoundAssignment(code->getOpcode());
    stored = store(place, arithmetic(op, std::move(previous), type, code->getRHS()), type,
                   source.span(target));
  } else {
    stored = store(place, expression(code->getRHS()), type, source.span(target));
  }
  return yields_place
             ? ir::then(ir::sequence(std::move(parts)), std::move(stored), std::move(place))
             : stored;
}

}  // namespace ferry::frontend
