// Assignment, with all that it implies: reallocation, deep copies, masks and pointer association.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/frontend/flang/strings.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;

Node surely(Op test, Node left, Node right) {
  return ir::make(Op::kSurely, ir::make(test, std::move(left), std::move(right)));
}

bool is_allocatable(const Symbol& symbol) {
  return symbol.is_allocatable;
}

bool is_null(const Tree& expression) {
  const Tree* call = expression[0].child("Call");
  return call && (*call)[0].symbol && (*call)[0].symbol->name == "null";
}

bool mentions(const Tree& code, const Symbol* variable) {
  if (code.is("Name")) return code.symbol == variable;
  return llvm::any_of(code.children, [&](const Tree& part) { return mentions(part, variable); });
}

// As in `total = total + x(i)`, of which some compilers make a reduction.
bool is_accumulation(const Place& target, const Tree& expression) {
  return target.type.category == Category::kReal && target.axes.empty() && target.is_whole &&
         target.address.op == Op::kLocal && mentions(expression, target.symbol);
}

}  // namespace

void FunctionBuilder::assignment(const Tree& statement) {
  if (const std::optional<Call> defined = as_call(statement)) return emit(call(*defined, nullptr));
  assign(data_of(statement[0]), statement[1]);
}

void FunctionBuilder::assign(const Place& target, const Tree& expression) {
  const Scalar scalar = scalar_of(target.type);
  if (unit.is_untyped(expression) && target.is_allocatable() && !target.is_borrowed) {
    const Node is_absent =
        surely(Op::kEqual, load_word(target.descriptor, 0, Scalar::kAddress), ir::constant(0));
    Place model{.type = target.type,
                .axes = dense_axes(Shape(target.axes.size(), ir::unknown()), {})};
    emit(ir::make(Op::kIf, is_absent, collect([&] { allocate(target, model, target.span); }),
                  Node{}));
  }
  const bool reallocates = target.is_allocatable() && !is_masked_ && !target.is_borrowed &&
                           expression.rank == std::ssize(target.axes);
  if (target.type.derived && expression[0].is("StructureConstructor") && target.axes.empty()) {
    if (reallocates) reallocate(target, expression);
    return construct(target, expression[0]);
  }
  std::optional<Place> original;
  if (target.type.derived && as_designator(expression)) original = data_of(expression);
  if (target.type.derived && !original) original = result_of(expression);
  if (original) original->address = let(original->address);
  const bool is_text =
      is_string(expression) && target.axes.empty() && target.spacing != Place::Spacing::kVague;
  Node result = original ? Node{} : is_text ? text_number(*this, expression) : value(expression);
  if (reallocates) {
    result = let(std::move(result));
    reallocate(target, expression);
  }
  if (original) return copy(target, *original);
  if (is_text) {
    touch(target, Op::kWrite);
    return emit(store_text_number(target, std::move(result)));
  }
  if (is_in_kernel() && is_accumulation(target, expression)) {
    result = ir::make(Op::kUnknown, std::move(result),
                      ir::load(target.address, scalar, target.type.size).with(ir::kUnwatched));
  } else if (scalar == Scalar::kOther || !target.axes.empty() ||
             target.spacing == Place::Spacing::kVague) {
    emit(std::move(result));
    if (types.has_component(target.type, is_described)) emit(ir::make(Op::kEscape, target.address));
    return touch(target, Op::kWrite);
  }
  if (scalar != scalar_of(expression.type))
    result = ir::make(Op::kUnknown, std::move(result)).yielding(scalar);
  emit(ir::store(target.address, std::move(result), scalar, target.type.size).at(target.span));
}

// Where it cannot be told whether the shape changes, the array is taken to stay where it is.
void FunctionBuilder::reallocate(const Place& target, const Tree& expression) {
  const std::optional<Shape> extents = shape(expression);
  Place model{.type = target.type, .element_size = target.element_size};
  if (target.type.is_polymorphic) model = {.type = expression.type};
  Shape wanted = extents.value_or(Shape(target.axes.size(), ir::unknown()));
  for (Node& extent : wanted) extent = let(extents ? extent : ir::add(extent, extent));
  model.axes = dense_axes(wanted, ir::constant(1));
  if (const Tree* whole = as_designator(expression)) {
    const Place original = place(*whole);
    for (const auto& [axis, like] : llvm::zip(model.axes, original.axes)) axis.lower = like.lower;
    if (original.dynamic_class && target.type.is_polymorphic) model = original;
  }
  const Node address = load_word(target.descriptor, 0, Scalar::kAddress);
  Node moves = surely(Op::kEqual, address, ir::constant(0));
  for (const auto& [axis, extent] : llvm::zip(target.axes, wanted)) {
    const Node differs =
        ir::make(Op::kSurely, ir::make(Op::kNot, ir::make(Op::kEqual, axis.extent, extent)));
    moves = ir::make(Op::kOr, std::move(moves), differs);
  }
  Node anew = collect([&] {
    deallocate(target, statement_span_);
    allocate(target, model, target.span);
  });
  Node perhaps = collect([&] {
    if (extents) return;
    emit(ir::make(Op::kFree, address).with(ir::kPerhaps));
    for (std::size_t axis = 0; axis < wanted.size(); ++axis)
      emit(store_word(target.descriptor, descriptor_size(axis) + ir::descriptor::kExtent,
                      wanted[axis]));
  });
  emit(ir::make(Op::kIf, std::move(moves), std::move(anew), std::move(perhaps)));
}

void FunctionBuilder::copy(const Place& target, const Place& original) {
  const bool has_links = types.has_component(target.type, is_described);
  if (!target.type.derived || (!has_links && (!target.axes.empty() || is_masked_))) {
    touch(original, Op::kRead);
    return touch(target, Op::kWrite);
  }
  for_each_element({target, original}, [&](const std::vector<Place>& pair) {
    Place to = pair[0];
    Place from = pair[1];
    to.address = let(to.address);
    from.address = let(from.address);
    if (types.has_component(to.type, is_allocatable)) finalize(to, to.span);
    emit(ir::make(Op::kCopy, to.address, from.address, ir::constant(types.size_of(to.type)))
             .valued(types.id_of(to.type))
             .at(from.span));
    copy_allocatables(to, from);
  });
}

// The copy has the original's descriptors so far, and gets blocks of its own.
void FunctionBuilder::copy_allocatables(const Place& target, const Place& original) {
  if (!types.has_component(target.type, is_allocatable)) return;
  if (!types_in_progress_.insert(target.type.derived).second)
    return emit(ir::make(Op::kEscape, target.address));
  const llvm::scope_exit done([&] { types_in_progress_.erase(target.type.derived); });
  for (const Component& member : types.components(*target.type.derived)) {
    if (member.symbol->is_pointer ||
        (!member.symbol->is_allocatable && !member.symbol->type.derived))
      continue;
    const Place to = component(target, member);
    const Place from = component(original, member);
    if (!member.symbol->is_allocatable) {
      for_each_element(
          {to, from}, [&](const std::vector<Place>& pair) { copy_allocatables(pair[0], pair[1]); });
      continue;
    }
    const Node is_absent =
        surely(Op::kEqual, load_word(from.descriptor, 0, Scalar::kAddress), ir::constant(0));
    emit(ir::make(Op::kIf, is_absent, Node{}, collect([&] {
                    allocate(to, from, target.span);
                    copy(to, from);
                  })));
  }
}

void FunctionBuilder::construct(const Place& target, const Tree& constructor) {
  Place object = target;
  object.address = let(object.address);
  const std::vector<Component>& members = types.components(*target.type.derived);
  touch(object, Op::kWrite);
  initialize(object);
  std::size_t position = 0;
  for (const Tree* given : constructor.all("ComponentSpec")) {
    const Tree* keyword = given->child("Keyword");
    const Tree& expression = *given->find("Expr");
    std::optional<Component> member =
        keyword ? types.find_component(*target.type.derived, (*keyword)[0].text) : std::nullopt;
    if (!keyword && position < members.size()) member = members[position++];
    if (!member || member->symbol->type.derived != expression.type.derived) {
      evaluate(expression);
    } else if (member->symbol->is_pointer) {
      point_at(component(object, *member), expression);
    } else if (!is_null(expression)) {
      assign(component(object, *member), expression);
    }
  }
}

void FunctionBuilder::point_at(const Place& pointer, const Tree& expression) {
  const bool is_in_missing_type =
      unit.damage.has_errors && pointer.spacing == Place::Spacing::kVague;
  if (is_in_missing_type || pointer.address.op == Op::kUnknown ||
      pointer.descriptor.op == Op::kUnknown) {
    if (!as_designator(expression)) return;
    return emit(ir::make(Op::kEscape, data_of(expression).address).because(ir::Reason::kUnread));
  }
  if (!pointer.descriptor) {
    const std::optional<Node> procedure = procedure_value(expression);
    return emit(store_word(pointer.address, 0, procedure.value_or(ir::unknown(Scalar::kAddress)),
                           Scalar::kAddress));
  }
  if (is_null(expression)) return nullify(pointer);
  const Place target = data_of(expression);
  if (gives_up_on(pointer)) return emit(ir::make(Op::kEscape, target.address));
  associate(pointer.descriptor, target);
  emit(ir::store(pointer.descriptor, load_word(pointer.descriptor, 0, Scalar::kAddress),
                 Scalar::kAddress)
           .at(pointer.span));
}

void FunctionBuilder::pointer_assignment(const Tree& statement) {
  const Place pointer = place(statement[0]);
  point_at(pointer, statement.children.back());
  if (pointer.is_borrowed || !pointer.descriptor) return;
  Node stride = pointer.axes.empty() ? Node{} : let(pointer.axes.front().stride);
  for (const auto& [index, bounds] :
       llvm::enumerate(llvm::drop_end(llvm::drop_begin(statement.children)))) {
    const std::int64_t axis = descriptor_size(index);
    const Node lower = let(value(bounds[0]));
    emit(store_word(pointer.descriptor, axis + ir::descriptor::kLower, lower));
    if (!bounds.is("BoundsRemapping")) continue;
    const Node extent = let(ir::add(ir::subtract(value(bounds[1]), lower), ir::constant(1)));
    emit(store_word(pointer.descriptor, axis + ir::descriptor::kExtent, extent));
    emit(store_word(pointer.descriptor, axis + ir::descriptor::kStride, stride));
    stride = ir::multiply(std::move(stride), extent);
  }
}

// The first mask is read whole, and all that follows only in part.
void FunctionBuilder::masked(const Tree& construct) {
  const llvm::SaveAndRestore outer(is_masked_);
  const auto visit = [&](const auto& self, const Tree& part) -> void {
    if (part.is("AssignmentStmt")) return assignment(part);
    if (part.is("Expr")) {
      evaluate(part);
      is_masked_ = true;
      return;
    }
    for (const Tree& child : part.children) self(self, child);
  };
  visit(visit, construct);
}

}  // namespace ferry::frontend::fortran
