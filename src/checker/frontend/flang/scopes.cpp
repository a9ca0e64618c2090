// Finds what a name stands for within directives, and decides how a kernel gets at the variables
// around it.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/clause_items.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Node;
using ir::Op;

bool is_plain_variable(const Node& address) {
  return address.op == Op::kLocal || address.op == Op::kOuter || address.op == Op::kGlobal;
}

}  // namespace

Bindings& FunctionBuilder::innermost_bindings() {
  return open_.empty() ? bindings_ : open_.back().bindings;
}

Binding FunctionBuilder::binding_of(const Symbol& variable) {
  return binding_of(variable, open_.size());
}

Binding FunctionBuilder::binding_of(const Symbol& variable, std::size_t depth) {
  const Bindings& bindings = depth == 0 ? bindings_ : open_[depth - 1].bindings;
  if (const auto bound = bindings.find(&variable); bound != bindings.end()) return bound->second;
  if (depth == 0) {
    Binding declared = declare(variable);
    return (variable.is_in_block && variable.link_name.empty() ? innermost_bindings()
                                                               : bindings_)[&variable] =
               std::move(declared);
  }
  Binding outside = binding_of(variable, depth - 1);
  OpenDirective& open = open_[depth - 1];
  const bool is_declared_inside = innermost_bindings().contains(&variable);
  if (!open.implicit || !captures_variables_ || is_declared_inside ||
      outside.address.op == Op::kUnknown)
    return outside;
  Binding inside = capture(variable, outside, open);
  return open.bindings[&variable] = std::move(inside);
}

Binding FunctionBuilder::capture(const Symbol& variable, const Binding& outside,
                                 OpenDirective& kernel) {
  const bool has_device_copy = outside.address.op == Op::kGlobal && unit.is_on_device(variable);
  if ((has_device_copy && !is_described(variable)) ||
      variable.kind == Symbol::Kind::kProcedurePointer)
    return outside;
  const Place data = place(variable, outside, kernel.directive.span);
  auto [is_private, meaning] = kernel.implicit(variable);
  meaning.implicit = true;
  meaning.name = unit.spelling(variable);
  meaning.clause = kernel.directive.span;
  const bool is_named = kernel.mapped.contains(&variable);
  std::vector<ir::Item>& items = kernel.directive.items;
  if (is_private && !is_named) return substitute(*this, data, outside, std::move(meaning), items);

  // Nothing says how much of an assumed-size array there is, so it can only be looked for.
  const bool has_size = !data.is_assumed_size() && variable.shape != Symbol::Shape::kAssumedRank;
  if (!is_named && has_size) llvm::append_range(items, data_items(*this, data, meaning));
  if (!is_described(variable) && is_plain_variable(outside.address)) return outside;
  return substitute(*this, data, outside,
                    {.action = Action::kLookUp,
                     .must_be_present = meaning.must_be_present && !is_named && !has_size,
                     .implicit = true,
                     .name = meaning.name},
                    items);
}

// The index of an implied `do`, a `forall` or a `do concurrent` belongs to that alone.
void FunctionBuilder::with_index(const Symbol* index, llvm::function_ref<void(const Node&)> body) {
  const std::int64_t size = index ? index->type.size : ir::kPointerSize;
  const Node storage = ir::local(add_variable({}));
  emit(ir::make(Op::kDeclare, storage, ir::constant(size)));
  auto hidden = innermost_bindings().extract(index);
  innermost_bindings()[index] = {storage};
  body(ir::load(storage, ir::Scalar::kInteger, size).with(ir::kUnwatched));
  innermost_bindings().erase(index);
  innermost_bindings().insert(std::move(hidden));
  emit(ir::make(Op::kEndLife, storage, Node{}));
}

// A directive's body shares the descriptor with the code around it, so it cannot have its own
// allocation or association followed.
bool FunctionBuilder::gives_up_on(const Place& borrowed) {
  if (!borrowed.is_borrowed) return false;
  emit(ir::make(Op::kEscape, borrowed.address));
  for (OpenDirective& open : open_) {
    if (open.bindings.contains(borrowed.symbol))
      open.bindings[borrowed.symbol] = {ir::unknown(ir::Scalar::kAddress)};
  }
  return true;
}

}  // namespace ferry::frontend::fortran
