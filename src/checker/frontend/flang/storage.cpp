// Allocation, and the beginning and end of a derived type's life.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "checker/frontend/flang/clause_items.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;
namespace word = ir::descriptor;

bool has_initial_number(const Symbol& symbol) {
  return symbol.value.value_or(0) != 0;
}

bool needs_finalizing(const Symbol& symbol) {
  return symbol.is_allocatable ||
         (!symbol.is_pointer && symbol.type.derived && symbol.type.derived->finalizer);
}

}  // namespace

// All that is read is read first, since the target may be a section of the pointer itself.
void FunctionBuilder::associate(const Node& descriptor, const Place& target) {
  std::vector<std::pair<std::int64_t, Node>> words;
  if (target.type.derived || target.dynamic_class || target.type.size > 0) {
    words.emplace_back(word::kClass, target.dynamic_class
                                         ? target.dynamic_class
                                         : ir::constant(types.class_id(target.type)));
    words.emplace_back(word::kElementSize, target.element_size
                                               ? target.element_size
                                               : ir::constant(types.size_of(target.type)));
  }
  for (const auto& [index, axis] : llvm::enumerate(target.axes)) {
    words.emplace_back(descriptor_size(index) + word::kLower, axis.lower);
    words.emplace_back(descriptor_size(index) + word::kExtent,
                       axis.extent ? axis.extent : ir::unknown());
    words.emplace_back(descriptor_size(index) + word::kStride, axis.stride);
  }
  const bool is_vague = target.spacing == Place::Spacing::kVague && !target.axes.empty();
  const Node address = let(is_vague ? ir::make(Op::kEscape, target.address) : target.address);
  for (auto& [offset, number] : words) number = let(std::move(number));
  emit(store_word(descriptor, 0, address, Scalar::kAddress));
  for (auto& [offset, number] : words) emit(store_word(descriptor, offset, std::move(number)));
}

void FunctionBuilder::allocate_statement(const Tree& statement) {
  const Tree* given = statement.child("AllocOpt::Source");
  const Tree* mold = given ? given : statement.child("AllocOpt::Mold");
  const std::optional<Place> like = mold ? std::optional(data_of((*mold)[0])) : std::nullopt;
  const Tree* named_type = statement.child("DerivedTypeSpec");
  for (const Tree* allocation : statement.all("Allocation")) {
    const Place target = place((*allocation)[0]);
    if (gives_up_on(target) || !target.descriptor) continue;
    Place model = like && target.type.is_polymorphic ? *like : Place{.type = target.type};
    if (named_type && named_type->type.derived) model.type = named_type->type;
    model.axes = like ? like->axes : std::vector<ir::Axis>();
    if (allocation->child("AllocateShapeSpec")) model.axes.clear();
    for (const Tree* bounds : allocation->all("AllocateShapeSpec")) {
      const Node lower = bounds->children.size() > 1 ? let(value((*bounds)[0])) : ir::constant(1);
      model.axes.push_back(
          {lower, ir::add(ir::subtract(value(bounds->children.back()), lower), ir::constant(1))});
    }
    allocate(target, model, source.span((*allocation)[0]));
    if (!given) continue;
    if (target.axes.empty() && scalar_of(target.type) != Scalar::kOther) {
      emit(
          ir::store(target.address,
                    ir::load(like->address, scalar_of(target.type), like->type.size).at(like->span),
                    scalar_of(target.type), target.type.size)
              .at(target.span));
    } else {
      copy(target, *like);
    }
  }
  report_status(statement);
}

// Allocations are taken to succeed.
void FunctionBuilder::report_status(const Tree& statement) {
  const Tree* status = statement.child("StatVariable");
  if (!status) return;
  const Place variable = data_of((*status)[0]);
  emit(ir::store(variable.address, ir::constant(0), Scalar::kInteger, variable.type.size)
           .at(variable.span));
}

// `model` gives the type and the bounds.
void FunctionBuilder::allocate(const Place& target, Place model, const ir::Span& span) {
  const std::int64_t size = types.size_of(model.type);
  const bool has_size = size > 0 || model.type.derived;
  if (!model.dynamic_class) model.element_size = has_size ? ir::constant(size) : ir::unknown();
  Node bytes = model.element_size = let(model.element_size);
  for (ir::Axis& axis : model.axes) {
    axis = {axis.lower, let(axis.extent), bytes};
    bytes = ir::multiply(std::move(bytes), axis.extent);
  }
  model.spacing = Place::Spacing::kDense;
  Node block = ir::make(Op::kAllocate, has_size ? std::move(bytes) : ir::unknown(Scalar::kOther));
  if (target.is_allocatable() && target.descriptor.op == Op::kGlobal && !moves_allocations_)
    block.operands.push_back(load_word(target.descriptor, 0, Scalar::kAddress));
  model.address = let(std::move(block).with(ir::kZeroed, model.type.derived != nullptr).at(span));
  associate(target.descriptor, model);
  emit(ir::store(target.descriptor, model.address, Scalar::kAddress).at(target.span));
  initialize(model);
  if (target.is_component || !target.is_allocatable() ||
      !unit.is_allocated_on_device(*target.symbol))
    return;
  // OpenACC says that this allocates on the device too. GCC waits for a clause that names it.
  const ir::Item meaning{.zeroed = true, .implicit = true, .provisional = true};
  emit(add_directive({.construct = ir::Construct::kEnter,
                      .is_call = true,
                      .span = span,
                      .extent = span,
                      .items = data_items(*this, target, meaning)}));
}

// The memory is zero already, which is right for descriptors.
void FunctionBuilder::initialize(const Place& data) {
  if (!types.has_component(data.type, has_initial_number)) return;
  for_each_element({data}, [&](const std::vector<Place>& element) {
    for (const Component& member : types.components(*data.type.derived)) {
      if (is_described(*member.symbol)) continue;
      const Place part = component(element.front(), member);
      initialize(part);
      if (has_initial_number(*member.symbol))
        emit(ir::store(part.address, ir::constant(*member.symbol->value), Scalar::kInteger,
                       part.type.size)
                 .with(ir::kUnwatched));
    }
  });
}

void FunctionBuilder::nullify(const Place& pointer) {
  if (gives_up_on(pointer)) return;
  emit(ir::store(pointer.descriptor ? pointer.descriptor : pointer.address, ir::constant(0),
                 Scalar::kAddress)
           .at(pointer.span));
}

void FunctionBuilder::deallocate(const Place& target, const ir::Span& span) {
  if (gives_up_on(target)) return;
  const Node address = load_word(target.descriptor, 0, Scalar::kAddress);
  Place data = target;
  data.address = address;
  const Node is_absent = ir::make(Op::kSurely, ir::make(Op::kEqual, address, ir::constant(0)));
  emit(ir::make(Op::kIf, is_absent, Node{}, collect([&] {
                  finalize_by_class(data, span);
                  emit(ir::make(Op::kFree, address).at(span));
                  // It is no change that the device would need to hear of.
                  emit(store_word(target.descriptor, 0, ir::constant(0), Scalar::kAddress));
                })));
}

// An extension may add a final procedure, or allocatable components.
void FunctionBuilder::finalize_by_class(const Place& data, const ir::Span& span) {
  Node code = collect([&] { finalize(data, span); });
  const bool may_be_extended = data.type.is_polymorphic && data.type.derived && data.axes.empty();
  for (const DerivedType* extension : may_be_extended ? types.extensions_of(*data.type.derived)
                                                      : std::vector<const DerivedType*>()) {
    Place whole = data;
    whole.type.derived = extension;
    if (!extension->finalizer && !types.has_component(whole.type, needs_finalizing)) continue;
    const Node is_it = ir::make(Op::kEqual, load_word(data.descriptor, word::kClass),
                                ir::constant(types.class_id(whole.type)));
    code = ir::make(Op::kIf, is_it, collect([&] { finalize(whole, span); }), std::move(code));
  }
  emit(std::move(code));
}

void FunctionBuilder::finalize(const Place& data, const ir::Span& span) {
  const DerivedType* type = data.type.derived;
  const Symbol* finalizer =
      type && (data.axes.empty() || (type->finalizer && type->finalizer->is_elemental))
          ? type->finalizer
          : nullptr;
  if (!finalizer && !types.has_component(data.type, needs_finalizing)) return;
  if (!types_in_progress_.insert(type).second) return;
  const llvm::scope_exit done([&] { types_in_progress_.erase(type); });
  for_each_element({data}, [&](const std::vector<Place>& element) {
    std::vector<Node> afterwards;
    if (finalizer && finalizer->members.size() == 1)
      emit(invoke({.callee = finalizer, .span = span},
                  {pass(element.front(), finalizer->members.front(), afterwards)}));
    for (const Component& member : types.components(*type)) {
      if (member.symbol->is_allocatable) {
        deallocate(component(element.front(), member), span);
      } else if (!member.symbol->is_pointer && member.symbol->type.derived) {
        finalize(component(element.front(), member), span);
      }
    }
  });
}

void FunctionBuilder::move_allocation(const Place& from, const Place& to, const ir::Span& span) {
  if (gives_up_on(from) || gives_up_on(to)) return emit(ir::make(Op::kEscape, from.address));
  deallocate(to, span);
  associate(to.descriptor, from);
  emit(ir::store(to.descriptor, load_word(to.descriptor, 0, Scalar::kAddress), Scalar::kAddress)
           .at(to.span));
  emit(store_word(from.descriptor, 0, ir::constant(0), Scalar::kAddress));
}

}  // namespace ferry::frontend::fortran
