#include "checker/frontend/flang/strings.h"

namespace ferry::frontend::fortran {

bool is_string(const Tree& expression) {
  return expression.rank == 0 && expression.type.category == Category::kCharacter;
}

ir::Node text_number(FunctionBuilder& builder, const Tree& expression) {
  constexpr ir::Id kMask = (ir::Id{1} << 30) - 1;
  if (const Tree* literal = expression.child("CharLiteralConstant"))
    return ir::constant(ir::id_of(llvm::StringRef(literal->child("String")->text).rtrim(' ')) &
                        kMask);
  const Tree* call = expression[0].child("Call");
  if (call && (*call)[0].text == "trim" && call->find("Expr"))
    return text_number(builder, *call->find("Expr"));
  if (!as_designator(expression)) {
    builder.evaluate(expression);
    return ir::unknown();
  }
  const Place string = builder.data_of(expression);
  builder.touch(string, ir::Op::kRead);
  if (string.spacing == Place::Spacing::kVague) return ir::unknown();
  return builder.let(ir::load(string.address, ir::Scalar::kInteger, 1).with(ir::kUnwatched));
}

ir::Node store_text_number(const Place& string, ir::Node number) {
  return ir::store(string.address, std::move(number), ir::Scalar::kInteger, 1).with(ir::kUnwatched);
}

}  // namespace ferry::frontend::fortran
