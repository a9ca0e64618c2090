// std::function. One that is made from a lambda or a function is lowered as two words: the function to
// call, and the address of a copy of the closure, which is null for a plain function.
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

// Null unless the type is a std::function.
const FunctionProtoType* signature_of(QualType type) {
  const auto* record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !record->isInStdNamespace() || record->getName() != "function") return nullptr;
  return record->getTemplateArgs()[0].getAsType()->getAs<FunctionProtoType>();
}

// A call that converts an argument or the result is not followed.
bool fits(QualType callee, const FunctionProtoType* signature, const ASTContext& context) {
  const auto* own = callee->getAs<FunctionProtoType>();
  const auto is_same = [&](QualType left, QualType right) {
    return context.hasSameUnqualifiedType(left, right);
  };
  return own && is_same(own->getReturnType(), signature->getReturnType()) &&
         llvm::equal(own->param_types(), signature->param_types(), is_same);
}

Node closure_slot(Node self) {
  return ir::add(std::move(self), ir::constant(ir::kPointerSize));
}

// Makes the std::function at `address` call `source`.
std::optional<Node> set_target(FunctionBuilder& builder, Node address,
                               const FunctionProtoType* signature, const Expr* source) {
  const QualType type = source->getType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const CXXMethodDecl* lambda = record && record->isLambda() && !record->isGenericLambda()
                                    ? record->getLambdaCallOperator()
                                    : nullptr;
  const bool is_copy =
      signature_of(type) && builder.context.hasSameType(signature_of(type), signature);
  const QualType callee = lambda                  ? lambda->getType()
                          : type->isPointerType() ? type->getPointeeType()
                                                  : type;
  if (!is_copy && !fits(callee, signature, builder.context)) return std::nullopt;

  const ir::Span span = builder.source.span(source);
  std::vector<Node> code;
  const Node self = builder.remember(std::move(address), Scalar::kAddress, code);
  const Node given = builder.remember(builder.expression(source), Scalar::kAddress, code);
  Node function = is_copy || type->isPointerType() ? ir::load_pointer(given) : given;
  Node closure = is_copy ? ir::load_pointer(closure_slot(given)) : ir::constant(0);
  if (lambda) {
    function = ir::make(Op::kFunction).valued(builder.unit.function_id(lambda));
    const Node bytes = builder.size_of(type);
    closure = builder.remember(ir::make(Op::kAllocate, bytes).at(span), Scalar::kAddress, code);
    code.push_back(
        ir::make(Op::kCopy, closure, given, bytes).valued(builder.unit.type_id(type)).at(span));
  }
  code.push_back(ir::store(self, std::move(function), Scalar::kAddress));
  code.push_back(ir::store(closure_slot(self), std::move(closure), Scalar::kAddress));
  return ir::then(ir::sequence(std::move(code)), self);
}

Node invoke(FunctionBuilder& builder, const Call& call) {
  std::vector<Node> code;
  const Node self = builder.remember(builder.expression(call.self), Scalar::kAddress, code);
  Node plain = ir::make(Op::kCall, ir::load_pointer(self))
                   .yielding(scalar_of(call.callee->getReturnType()))
                   .at(builder.source.span(call.code));
  if (call.result) plain.operands.push_back(call.result);
  Node bound = plain;
  bound.operands.push_back(ir::load_pointer(closure_slot(self)));
  for (const Expr* argument : call.arguments) {
    const bool is_place = argument->isGLValue() || is_aggregate(argument->getType());
    const Node value =
        builder.remember(builder.expression(argument),
                         is_place ? Scalar::kAddress : scalar_of(argument->getType()), code);
    plain.operands.push_back(value);
    bound.operands.push_back(value);
  }
  code.push_back(
      ir::make(Op::kIf, ir::load_pointer(closure_slot(self)), std::move(bound), std::move(plain)));
  return ir::sequence(std::move(code));
}

}  // namespace

std::optional<Node> construct_callable(FunctionBuilder& builder, const Node& address,
                                       const CXXConstructExpr* code) {
  const FunctionProtoType* signature = signature_of(code->getType());
  if (!signature) return std::nullopt;
  if (code->getNumArgs() == 0) return ir::store(address, ir::constant(0), Scalar::kAddress);
  return set_target(builder, address, signature, code->getArg(0));
}

std::optional<Node> lower_callable_call(FunctionBuilder& builder, const Call& call) {
  const FunctionProtoType* signature =
      call.self ? signature_of(cast<CXXMethodDecl>(call.callee)->getFunctionObjectParameterType())
                : nullptr;
  if (!signature) return std::nullopt;
  if (call.name == "operator()") return invoke(builder, call);
  if (call.name == "operator=")
    return set_target(builder, builder.expression(call.self), signature, call.arguments[0]);
  if (!isa<CXXConversionDecl>(call.callee)) return std::nullopt;
  return ir::make(Op::kNot, ir::make(Op::kNot, ir::load_pointer(builder.expression(call.self))));
}

}  // namespace ferry::frontend
