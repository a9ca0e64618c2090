// The calls that give a program its options. In
//
//     int restarts = atoi(argv[1]), dumps = atoi(argv[2]);
//
// the user can set each number whatever the other is. That is not so of every library's answers.
#include "checker/frontend/clang/library.h"

namespace ferry::frontend {
namespace {

using namespace clang;
using ir::Node;
using ir::Op;

// The same words are taken to give the same number wherever they stand.
Node option(FunctionBuilder& builder, const Expr* code) {
  return ir::make(Op::kInput)
      .yielding(ir::Scalar::kInteger)
      .valued(ir::id_of(builder.source.text(code)));
}

// The variable in `&count`, if it is an integer.
const Expr* scanned_integer(const Expr* argument) {
  const auto* address = dyn_cast<UnaryOperator>(argument->IgnoreParenImpCasts());
  const bool is_one = address && address->getOpcode() == UO_AddrOf &&
                      address->getSubExpr()->getType()->isIntegerType() &&
                      !isa<ArraySubscriptExpr>(address->getSubExpr());
  return is_one ? address->getSubExpr() : nullptr;
}

// `stream >> count`
std::optional<Node> lower_extraction(FunctionBuilder& builder, const Call& call) {
  if (call.name != "operator>>" ||
      !cast<CXXMethodDecl>(call.callee)->getParent()->isInStdNamespace() ||
      !call.arguments[0]->isLValue() || !call.arguments[0]->getType()->isIntegerType() ||
      isa<ArraySubscriptExpr>(call.arguments[0]))
    return std::nullopt;
  const Expr* target = call.arguments[0];
  std::vector<Node> steps;
  Node stream = builder.remember(builder.expression(call.self), ir::Scalar::kAddress, steps);
  steps.push_back(builder.store(builder.expression(target), option(builder, target),
                                target->getType(), builder.source.span(target)));
  steps.push_back(std::move(stream));
  return ir::sequence(std::move(steps));
}

}  // namespace

std::optional<Node> lower_input_call(FunctionBuilder& builder, const Call& call) {
  if (call.self) return lower_extraction(builder, call);
  const bool converts = llvm::is_contained(
      {"atoi", "atol", "atoll", "strtol", "strtoul", "stoi", "stol", "stoul"}, call.name);
  const bool scans = llvm::is_contained({"scanf", "fscanf", "sscanf"}, call.name);
  if (!converts && !scans) return std::nullopt;
  std::vector<Node> arguments;
  std::vector<Node> steps(1);
  for (const Expr* argument : call.arguments) {
    if (const Expr* target = scans ? scanned_integer(argument) : nullptr) {
      steps.push_back(builder.store(builder.expression(target), option(builder, target),
                                    target->getType(), builder.source.span(argument)));
    } else {
      arguments.push_back(library_argument(builder, argument, call.callee));
    }
  }
  steps.front() = builder.call(call.callee, std::move(arguments), builder.source.span(call.code));
  steps.push_back(converts ? option(builder, call.code)
                           : ir::make(Op::kInput).yielding(ir::Scalar::kInteger));
  return ir::sequence(std::move(steps));
}

}  // namespace ferry::frontend
