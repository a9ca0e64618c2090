// std::complex. Its values are not followed, any more than a double's are, so each operation is
// just a read of its operands and a write of its result.
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;

bool is_number(const Expr* value) {
  return value->getType()->isArithmeticType() || is_complex(value->getType());
}

Node read(FunctionBuilder& builder, const Expr* value) {
  Node lowered = builder.expression(value);
  if (!value->isGLValue() && !is_aggregate(value->getType())) return lowered;
  return builder.load(std::move(lowered), value->getType(), value);
}

Node write(FunctionBuilder& builder, Node address, QualType type, const ir::Span& span) {
  return builder.store(std::move(address), ir::unknown(ir::Scalar::kOther), type, span);
}

}  // namespace

bool is_complex(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record && record->isInStdNamespace() && record->getName() == "complex";
}

Node construct_complex(FunctionBuilder& builder, Node address, const CXXConstructExpr* code) {
  std::vector<Node> steps;
  for (const Expr* value : code->arguments()) steps.push_back(read(builder, value));
  steps.push_back(write(builder, std::move(address), code->getType(), builder.source.span(code)));
  return ir::sequence(std::move(steps));
}

std::optional<Node> lower_complex_call(FunctionBuilder& builder, const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  const auto has_complex = [](const Expr* value) { return is_complex(value->getType()); };
  const bool is_own_method = call.self && is_complex(method->getFunctionObjectParameterType());
  const bool is_function = !call.self && call.code->isPRValue() && is_number(call.code) &&
                           (has_complex(call.code) || llvm::any_of(call.arguments, has_complex));
  if ((!is_own_method && !is_function) || !llvm::all_of(call.arguments, is_number))
    return std::nullopt;

  std::vector<Node> steps;
  steps.reserve(call.arguments.size());
  for (const Expr* value : call.arguments) steps.push_back(read(builder, value));
  Node result = ir::unknown(scalar_of(call.code->getType()));
  if (call.self) {
    const QualType type = method->getFunctionObjectParameterType();
    const Node self = builder.remember(builder.expression(call.self), ir::Scalar::kAddress, steps);
    const bool is_setter = !method->isOverloadedOperator() && !call.arguments.empty();
    if (call.name != "operator=" && !is_setter)
      steps.push_back(builder.load(self, type, call.self));
    if (!method->isConst())
      steps.push_back(write(builder, self, type, builder.source.span(call.self)));
    if (call.code->isGLValue()) result = self;
  }
  if (call.result)
    steps.push_back(
        write(builder, call.result, call.code->getType(), builder.source.span(call.code)));
  steps.push_back(std::move(result));
  return ir::sequence(std::move(steps));
}

}  // namespace ferry::frontend
