// Input and output statements, as the reads and writes of variables that they are.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;

// Such as `iostat=` and `newunit=`, and the answers of `inquire`.
bool is_answer(const Tree& specifier) {
  return specifier.kind.ends_with("Variable") || specifier.kind.ends_with("Var") ||
         specifier.kind.ends_with("::Newunit") || specifier.kind.ends_with("::Size");
}

void transfer_items(FunctionBuilder& builder, const Tree& list, bool is_input) {
  for (const Tree& item : list.children) {
    const Tree* operand = item.child("Expr");
    const bool is_variable = operand && as_designator(*operand);
    const bool is_internal_file =
        item.is("IoUnit") && is_variable && operand->type.category == Category::kCharacter;
    if (item.is("Expr")) {
      builder.evaluate(item);
    } else if (is_variable && is_answer(item)) {
      builder.touch(builder.data_of(*operand), Op::kWrite);
    } else if (is_variable && (item.is("InputItem") || (is_internal_file && !is_input))) {
      receive(builder, builder.data_of(*operand));
    } else if (item.is("Name") && item.symbol && item.symbol->kind == Symbol::Kind::kGroup) {
      for (const Symbol* member : item.symbol->members) {
        const Place data = builder.place(*member, builder.source.span(item));
        is_input ? receive(builder, data) : builder.touch(data, Op::kRead);
      }
    } else if (item.kind.ends_with("putImpliedDo")) {
      const Tree& bounds = item.children.back();
      builder.with_index(bounds[0].symbol, [&](const Node& index) {
        builder.count(index, bounds, [&] {
          return builder.collect([&] { transfer_items(builder, item, is_input); });
        });
      });
    } else if (!item.is("LoopBounds")) {
      transfer_items(builder, item, is_input);
    }
  }
}

}  // namespace

void receive(FunctionBuilder& builder, const Place& variable) {
  if (!variable.axes.empty() || scalar_of(variable.type) != ir::Scalar::kInteger)
    return builder.touch(variable, Op::kWrite);
  // The members of a namelist all have the span of its name.
  const ir::Id option = ir::id_of(builder.source.text(variable.span, "") +
                                  (variable.symbol ? variable.symbol->name : ""));
  builder.emit(ir::store(variable.address,
                         ir::make(Op::kInput).yielding(ir::Scalar::kInteger).valued(option),
                         ir::Scalar::kInteger, variable.type.size)
                   .at(variable.span));
}

// Devices can print, and no more.
void lower_input_output(FunctionBuilder& builder, const Tree& statement) {
  llvm::StringRef name = statement.kind;
  if (!name.consume_back("Stmt")) name = "Inquire";
  if (name != "Print" && name != "Write")
    builder.emit(builder.host_only(name.lower(), builder.statement_span()));
  if (const Tree* length = statement.child("InquireStmt::Iolength"))
    return receive(builder, builder.data_of((*length)[0]));
  Node items =
      builder.collect([&] { transfer_items(builder, statement, statement.is("ReadStmt")); });
  if (statement.is("ReadStmt")) ir::set_flag(items, {Op::kWrite, Op::kStore}, ir::kMayFallShort);
  builder.emit(std::move(items));
}

}  // namespace ferry::frontend::fortran
