// Works out the shape of an array expression, for an allocatable or a temporary that takes it.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {

using ir::Node;

std::optional<Shape> FunctionBuilder::shape(const Tree& expression) {
  if (expression.rank == 0) return Shape();
  const Tree& code = expression[0];
  if (code.is("Designator")) return shape_of(place(code));
  if (code.is("ArrayConstructor")) {
    const std::optional<Node> count = count_values(code[0]);
    return count ? std::optional(Shape{*count}) : std::nullopt;
  }
  std::vector<const Tree*> operands = code.all("Expr");
  if (const std::optional<Call> called = as_call(expression)) {
    if (called->callee->kind == Symbol::Kind::kIntrinsic)
      return shape_of_intrinsic(*called, expression.rank);
    const Symbol* result = called->callee->result;
    if (result && !result->bounds.empty() && !is_described(*result))
      return shape_of(place(*result, Binding{}, {}));
    if (!called->callee->is_elemental) return std::nullopt;
    operands.clear();
    for (const Argument& argument : called->arguments) operands.push_back(argument.value);
  }
  for (const Tree* operand : operands) {
    if (std::optional<Shape> extents = operand->rank > 0 ? shape(*operand) : std::nullopt)
      return extents;
  }
  return std::nullopt;
}

std::optional<Node> FunctionBuilder::count_values(const Tree& list) {
  Node count = ir::constant(0);
  for (const Tree& item : list.children) {
    if (item.is("Expr")) {
      const std::optional<Shape> extents = shape(item);
      if (!extents) return std::nullopt;
      const bool is_constant = count.op == ir::Op::kConstant && extents->empty();
      count = is_constant ? ir::constant(count.value + 1)
                          : ir::add(std::move(count), product(*extents));
    } else if (item.is("AcImpliedDo")) {
      const Tree& bounds = *item.children.back().child("LoopBounds");
      // What is inside may depend on the index, unless it is just scalars.
      if (!llvm::all_of(llvm::drop_end(item.children),
                        [](const Tree& part) { return part.is("Expr") && part.rank == 0; }))
        return std::nullopt;
      const Node step = bounds.children.size() > 3 ? let(value(bounds[3])) : ir::constant(1);
      const Node passes = ir::make(
          ir::Op::kDivide, ir::add(ir::subtract(value(bounds[2]), value(bounds[1])), step), step);
      count =
          ir::add(std::move(count), ir::multiply(passes, ir::constant(item.children.size() - 1)));
    }
  }
  return count;
}

std::optional<Shape> FunctionBuilder::shape_of_intrinsic(const Call& call, int rank) {
  const Tree* first = call.argument(0, "source");
  if (!first || llvm::is_contained({"pack", "transfer", "maxloc", "minloc", "findloc", "shape",
                                    "lbound", "ubound", "spread", "matmul"},
                                   call.name))
    return std::nullopt;
  if (call.name == "reshape") {
    const Tree* list = (*call.argument(1, "shape"))[0].child("AcSpec");
    if (!list || std::ssize(list->children) != rank) return std::nullopt;
    Shape extents;
    extents.reserve(list->children.size());
    for (const Tree& extent : list->children)
      extents.push_back(extent.is("Expr") ? value(extent) : ir::unknown());
    return extents;
  }
  if (first->rank == rank + 1) {
    const Tree* dimension = call.argument(1, "dim");
    std::optional<Shape> extents = dimension && dimension->constant ? shape(*first) : std::nullopt;
    if (!extents || *dimension->constant < 1 || *dimension->constant > first->rank)
      return std::nullopt;
    extents->erase(extents->begin() + *dimension->constant - 1);
    return extents;
  }
  for (const Argument& argument : llvm::drop_begin(call.arguments, call.name == "unpack" ? 1 : 0)) {
    std::optional<Shape> extents =
        argument.value->rank == rank ? shape(*argument.value) : std::nullopt;
    if (extents && call.name == "transpose") std::ranges::reverse(*extents);
    if (extents) return extents;
  }
  return std::nullopt;
}

}  // namespace ferry::frontend::fortran
