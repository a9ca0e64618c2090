// Lowers calls. The arguments are: where a returned struct goes, then `this`, then the rest.
#include "checker/frontend/clang/function_builder.h"
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;
using ir::Scalar;

Node make_call(Node callee, std::vector<Node> arguments, QualType result, const ir::Span& span) {
  arguments.insert(arguments.begin(), std::move(callee));
  return {
      .op = Op::kCall, .scalar = scalar_of(result), .span = span, .operands = std::move(arguments)};
}

bool is_dispatched(const CallExpr* code, const CXXMethodDecl* method) {
  const auto* member = dyn_cast<MemberExpr>(code->getCallee()->IgnoreParens());
  return method && method->isVirtual() && !(member && member->hasQualifier());
}

// Compilers call the function itself if the object's declaration, or `final`, settles which it is.
bool is_devirtualized(const Call& call, const CXXMethodDecl* method) {
  return call.self && method->getDevirtualizedMethod(call.self, false) == method;
}

}  // namespace

Call::Call(const CallExpr* code, Node result)
    : code(code), callee(code->getDirectCallee()), result(std::move(result)) {
  arguments.assign(code->arg_begin(), code->arg_end());
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  if (const auto* member_call = dyn_cast<CXXMemberCallExpr>(code)) {
    self = member_call->getImplicitObjectArgument();
  } else if (method && isa<CXXOperatorCallExpr>(code) &&
             !method->isExplicitObjectMemberFunction()) {
    if (method->isInstance()) self = arguments.front();
    arguments.erase(arguments.begin());
  }
  if (callee) name = callee->getNameAsString();
  if (llvm::StringRef(name).starts_with("__builtin_")) name.erase(0, std::strlen("__builtin_"));
}

Node FunctionBuilder::call(const FunctionDecl* callee, std::vector<Node> arguments,
                           const ir::Span& span) {
  Node called = make_call(ir::make(Op::kFunction).valued(unit.function_id(callee)),
                          std::move(arguments), callee->getReturnType(), span);
  return callee->isNoReturn() ? ir::then(std::move(called), ir::make(Op::kStop)) : called;
}

// An object holds the Id of its class where a real one holds its table of virtual functions.
Node FunctionBuilder::call_virtual(const CXXMethodDecl* method, Node self,
                                   std::vector<Node> arguments, const ir::Span& span) {
  Node target = ir::make(Op::kMethod, ir::load(std::move(self), Scalar::kInteger).at(span))
                    .valued(unit.virtual_id(method));
  return make_call(std::move(target), std::move(arguments), method->getReturnType(), span);
}

Node FunctionBuilder::call_expression(const CallExpr* code, Node result) {
  const Call parts(code, std::move(result));
  const ir::Span span = source.span(code);
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(parts.callee);
  if (method && method->isTrivial() &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    std::vector<Node> steps;
    const QualType type = method->getFunctionObjectParameterType();
    const Node target = remember(expression(parts.self), Scalar::kAddress, steps);
    steps.push_back(ir::make(Op::kCopy, target, expression(parts.arguments[0]), size_of(type))
                        .valued(unit.type_id(type))
                        .at(span));
    return ir::then(ir::sequence(std::move(steps)), target);
  }
  if (parts.callee) {
    if (std::optional<Node> modelled = lower_known_call(*this, parts)) return std::move(*modelled);
  }

  const bool is_opaque =
      parts.callee && unit.is_library(parts.callee) && !is_transparent(parts.callee);
  std::vector<Node> steps;
  std::vector<Node> arguments;
  if (parts.result)
    arguments.push_back(is_opaque ? library_object(parts.result, code->getType()) : parts.result);
  Node self = parts.self ? expression(parts.self) : Node{};
  if (self && is_opaque && method)
    self = library_object(std::move(self), method->getFunctionObjectParameterType());
  const bool is_virtual =
      is_dispatched(code, method) && !is_opaque && !is_devirtualized(parts, method);
  if (is_virtual) self = remember(std::move(self), Scalar::kAddress, steps);
  if (self) arguments.push_back(self);
  for (const Expr* value : parts.arguments) {
    arguments.push_back(is_opaque ? library_argument(*this, value, parts.callee, parts.arguments)
                                  : expression(value));
  }
  if (parts.callee && parts.callee->getMostRecentDecl()->hasAttr<OMPDeclareVariantAttr>()) {
    // Which variant runs depends on the device.
    return make_call({}, std::move(arguments), parts.callee->getReturnType(), span);
  }
  if (!parts.callee) {
    return make_call(expression(code->getCallee()), std::move(arguments),
                     code->getCallReturnType(context), span);
  }
  if (is_opaque && is_algorithm(parts.callee))  // what it returns leads into no new block
    return call(parts.callee, std::move(arguments), span)
        .yielding(code->getType()->isIntegerType() ? Scalar::kInteger : Scalar::kOther);
  if (!is_virtual) return call(parts.callee, std::move(arguments), span);
  steps.push_back(call_virtual(method, std::move(self), std::move(arguments), span));
  return ir::sequence(std::move(steps));
}

}  // namespace ferry::frontend
