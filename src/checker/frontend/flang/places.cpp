// Lowers designators: variables, components, elements and sections.
#include <llvm/ADT/STLExtras.h>

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;
using Spacing = Place::Spacing;
namespace word = ir::descriptor;

Node one() {
  return ir::constant(1);
}

Node upper_bound(const ir::Axis& axis) {
  return axis.extent ? ir::subtract(ir::add(axis.lower, axis.extent), one()) : ir::unknown();
}

// The descriptor is read only for what the declaration does not say.
std::vector<ir::Axis> axes_of(const Symbol& array, const Node& descriptor, Node stride) {
  std::vector<ir::Axis> axes;
  const bool may_have_gaps = array.is_pointer || array.shape == Symbol::Shape::kAssumedShape ||
                             array.kind == Symbol::Kind::kAssociate;
  for (const auto& [index, bounds] : llvm::enumerate(array.bounds)) {
    const std::int64_t start = descriptor_size(index);
    ir::Axis axis{bounds.lower ? ir::constant(*bounds.lower)
                               : load_word(descriptor, start + word::kLower)};
    if (bounds.lower && bounds.upper && !is_described(array)) {
      axis.extent = ir::constant(std::max<std::int64_t>(*bounds.upper - *bounds.lower + 1, 0));
    } else if (array.shape != Symbol::Shape::kAssumedSize || index + 1 < array.bounds.size()) {
      axis.extent = load_word(descriptor, start + word::kExtent);
    }
    axis.stride = may_have_gaps ? ir::make(Op::kOtherwise,
                                           load_word(descriptor, start + word::kStride), stride)
                                : stride;
    const bool is_constant = stride.op == Op::kConstant && axis.extent.op == Op::kConstant;
    stride = is_constant ? ir::constant(stride.value * axis.extent.value)
                         : ir::multiply(std::move(stride), axis.extent);
    axes.push_back(std::move(axis));
  }
  return axes;
}

bool is_all(const Tree& triplet) {
  return llvm::all_of(triplet.children, [](const Tree& part) { return part.is("Absent"); });
}

// A section is one run if it takes all of each dimension before the last that it ranges over.
Spacing spacing_of(llvm::ArrayRef<Tree> subscripts) {
  Spacing spacing = Spacing::kDense;
  Spacing if_another_follows = Spacing::kDense;
  for (const Tree& subscript : subscripts) {
    if (!subscript.is("SubscriptTriplet")) {
      if (subscript.rank > 0) return Spacing::kVague;
      if_another_follows = Spacing::kSparse;
      continue;
    }
    const Tree& step = subscript[2];
    if (!step.is("Absent") && step.constant != 1)
      spacing = std::max(spacing, step.constant ? Spacing::kSparse : Spacing::kBlock);
    spacing = std::max(spacing, if_another_follows);
    if (!is_all(subscript)) if_another_follows = std::max(if_another_follows, Spacing::kBlock);
  }
  return spacing;
}

}  // namespace

Node load_word(Node address, std::int64_t offset, Scalar scalar) {
  return ir::load(ir::add(std::move(address), ir::constant(offset)), scalar).with(ir::kUnwatched);
}

Node store_word(Node address, std::int64_t offset, Node value, Scalar scalar) {
  return ir::store(ir::add(std::move(address), ir::constant(offset)), std::move(value), scalar)
      .with(ir::kUnwatched);
}

Node product(const Shape& extents) {
  Node count = one();
  for (const Node& extent : extents)
    count = ir::multiply(extent ? extent : ir::unknown(), std::move(count));
  return count;
}

Shape shape_of(const Place& place) {
  Shape extents;
  extents.reserve(place.axes.size());
  for (const ir::Axis& axis : place.axes)
    extents.push_back(axis.extent ? axis.extent : ir::unknown());
  return extents;
}

Node bytes_spanned(const Place& place) {
  if (place.spacing == Spacing::kVague || place.element_size.op == Op::kUnknown ||
      place.is_assumed_size())
    return ir::unknown();
  if (place.spacing == Spacing::kDense)
    return ir::multiply(product(shape_of(place)), place.element_size);
  Node bytes = place.element_size;
  for (const ir::Axis& axis : place.axes)
    bytes = ir::add(std::move(bytes), ir::multiply(ir::subtract(axis.extent, one()), axis.stride));
  return bytes;
}

Node each_element(const Place& place) {
  Node address = place.address;
  for (const ir::Axis& axis : llvm::reverse(place.axes))
    address = ir::add(std::move(address),
                      ir::multiply(ir::make(Op::kEach, ir::constant(0), axis.extent), axis.stride));
  return address;
}

std::vector<ir::Axis> dense_axes(const Shape& extents, Node element_size) {
  std::vector<ir::Axis> axes;
  axes.reserve(extents.size());
  for (const Node& extent : extents) {
    axes.push_back({one(), extent, element_size});
    element_size = ir::multiply(std::move(element_size), extent);
  }
  return axes;
}

const Tree* as_designator(const Tree& expression) {
  const Tree* designator = expression.is("Expr") ? expression.child("Designator") : &expression;
  const Symbol* root = designator ? root_of(*designator) : nullptr;
  const bool is_data =
      root && (root->kind == Symbol::Kind::kVariable || root->kind == Symbol::Kind::kAssociate);
  return is_data ? designator : nullptr;
}

Place FunctionBuilder::place(const Symbol& variable, const ir::Span& span) {
  const bool has_storage =
      variable.kind != Symbol::Kind::kConstant && variable.kind != Symbol::Kind::kOther;
  Binding binding = has_storage ? binding_of(variable) : Binding{ir::make(Op::kLiteral)};
  if (binding.address.op == Op::kGlobal) binding.address.span = span;
  return place(variable, binding, span);
}

Place FunctionBuilder::place(const Symbol& variable, const Binding& binding, const ir::Span& span) {
  const std::int64_t size = variable.kind == Symbol::Kind::kProcedurePointer
                                ? ir::kPointerSize
                                : types.size_of(variable.type);
  Place data{.address = binding.address,
             .type = variable.type,
             .element_size = size > 0 || variable.type.derived ? ir::constant(size) : ir::unknown(),
             .span = span,
             .symbol = &variable,
             .name = span};
  if (is_described(variable)) {
    data.descriptor = binding.address;
    data.is_borrowed = static_cast<bool>(binding.data);
    // Only a pointer or allocatable has a descriptor that the program itself can map.
    data.address = binding.data
                       ? binding.data
                       : ir::load_pointer(binding.address)
                             .at(span)
                             .with(ir::kUnwatched, variable.shape != Symbol::Shape::kDeferred);
  }
  if (variable.type.is_polymorphic) {
    data.dynamic_class = load_word(data.descriptor, word::kClass);
    data.element_size =
        ir::make(Op::kOtherwise, load_word(data.descriptor, word::kElementSize), data.element_size);
  }
  data.axes = data.whole_axes = axes_of(variable, data.descriptor, data.element_size);
  const bool has_strides = !data.axes.empty() && data.axes.front().stride.op == Op::kOtherwise;
  if (has_strides) data.spacing = Spacing::kRun;
  if (variable.shape == Symbol::Shape::kAssumedRank) data.spacing = Spacing::kVague;
  data.origin = data.address;
  data.is_on_device = unit.is_device_array(variable) && !is_in_kernel();
  if (data.is_on_device) data.type.category = Category::kReal;  // so that no value is loaded
  return data;
}

Place FunctionBuilder::component(const Place& owner, const Component& member) {
  Node address = ir::add(owner.address, ir::constant(member.offset));
  if (unit.declarations.unfollowed.contains("%" + member.symbol->name))
    address = ir::unknown(Scalar::kAddress).because(ir::Reason::kManaged);
  if (is_described(*member.symbol)) address = let(std::move(address));
  Place part = place(*member.symbol, {std::move(address)}, owner.span);
  part.is_component = true;
  if (owner.spacing == Spacing::kVague) part.spacing = Spacing::kVague;
  if (owner.axes.empty()) return part;
  // One component of every element. The subscripts that must follow a component array keep these.
  part.axes = owner.axes;
  for (ir::Axis& axis : part.axes) axis.lower = one();
  part.is_whole = false;
  part.spacing = std::max(owner.spacing, Spacing::kSparse);
  return part;
}

Place FunctionBuilder::place(const Tree& designator) {
  const ir::Span span = source.span(designator);
  if (designator.is("Name") && designator.symbol) return place(*designator.symbol, span);
  if (designator.children.empty()) throw Unsupported{span, "names something that is not followed"};
  if (designator.is("CoindexedNamedObject")) throw Unsupported{span, "uses a coarray"};
  Place data = place(designator[0]);
  if (designator.is("ArrayElement") && !data.whole_axes.empty()) {
    data = subscripted(data, designator);
  } else if (designator.is("StructureComponent")) {
    const auto member = data.type.derived
                            ? types.find_component(*data.type.derived, designator[1].text)
                            : std::nullopt;
    data.span = span;
    if (member) data = component(data, *member);
    if (!member) data.spacing = Spacing::kVague;  // such as z%re
    if (!member && unit.damage.has_errors) data.whole_axes.clear();
    data.name = span;
  } else if (designator.is("Substring") || designator.is("ArrayElement")) {
    for (const Tree& bound : llvm::drop_begin(designator.children)) read_parts(bound);
    data.spacing = Spacing::kVague;
    data.is_whole = false;
  }
  data.span = span;
  return data;
}

Place FunctionBuilder::subscripted(const Place& array, const Tree& element) {
  const llvm::ArrayRef<Tree> subscripts = llvm::ArrayRef(element.children).drop_front();
  if (subscripts.size() != array.whole_axes.size())
    throw Unsupported{source.span(element), "has the wrong number of subscripts"};
  Place section = array;
  if (array.is_whole) section.axes.clear();
  section.is_whole = false;
  for (const auto& [subscript, axis] : llvm::zip(subscripts, array.whole_axes)) {
    if (subscript.is("SubscriptTriplet")) {
      select_triplet(section, axis, subscript);
    } else if (subscript.rank > 0) {
      evaluate(subscript);
      const std::optional<Shape> count = shape(subscript);
      section.axes.push_back({one(), count ? count->front() : ir::unknown(), axis.stride});
    } else {
      Node index = ir::subtract(value(subscript), axis.lower);
      if (axis.extent.op == Op::kConstant && axis.extent.value > 1)
        index = ir::make(Op::kWithin, std::move(index)).valued(axis.extent.value);
      section.address =
          ir::add(std::move(section.address), ir::multiply(std::move(index), axis.stride));
    }
  }
  section.spacing = std::max(array.spacing, spacing_of(subscripts));
  if (section.axes.empty() && section.spacing != Spacing::kVague) section.spacing = Spacing::kDense;
  return section;
}

void FunctionBuilder::select_triplet(Place& section, const ir::Axis& axis, const Tree& triplet) {
  const Node first = triplet[0].is("Absent") ? axis.lower : let(value(triplet[0]));
  const Node last = triplet[1].is("Absent") ? upper_bound(axis) : value(triplet[1]);
  const Node step = triplet[2].is("Absent") ? one() : let(value(triplet[2]));
  Node extent = ir::add(ir::subtract(last, first), step);
  if (!ir::is_number(step, 1)) extent = ir::make(Op::kDivide, std::move(extent), step);
  if (!triplet[0].is("Absent"))
    section.address = ir::add(std::move(section.address),
                              ir::multiply(ir::subtract(first, axis.lower), axis.stride));
  const bool is_open = last.op == Op::kUnknown && triplet[1].is("Absent");
  section.axes.push_back(
      {one(), is_open ? Node{} : let(std::move(extent)), ir::multiply(axis.stride, step)});
}

void FunctionBuilder::touch(const Place& place, Op read_or_write) {
  if (place.type.size == 0 && ir::is_number(place.element_size, 0)) return;
  const bool is_partial = place.spacing == Spacing::kVague || (is_masked_ && !place.axes.empty());
  const Node bytes = bytes_spanned(place);
  Node access = is_partial || bytes.op == Op::kUnknown
                    ? ir::make(read_or_write, place.address, ir::unknown())
                : place.spacing == Spacing::kDense
                    ? ir::make(read_or_write, place.address, bytes)
                    : ir::make(read_or_write, each_element(place), place.element_size);
  emit(std::move(access).with(ir::kEitherSide, place.is_on_device).at(place.span));
}

// A scalar among the places stands for each element.
void FunctionBuilder::for_each_element(std::vector<Place> places,
                                       llvm::function_ref<void(const std::vector<Place>&)> body) {
  const auto array = llvm::find_if(places, [](const Place& place) { return !place.axes.empty(); });
  if (array == places.end()) return body(places);
  const Node count = shape_of(*array).back();
  for (Place& place : places) place.address = let(std::move(place.address));
  with_index(nullptr, [&](const Node& index) {
    for (Place& place : places) {
      if (place.axes.empty()) continue;
      const Node position = place.spacing == Spacing::kVague ? ir::unknown() : index;
      place.address =
          ir::add(std::move(place.address), ir::multiply(position, place.axes.back().stride));
      place.axes.pop_back();
      place.is_whole = false;
      if (place.axes.empty()) place.spacing = Spacing::kDense;
    }
    emit(store_word(index[0], 0, ir::constant(0)));
    emit(ir::make(Op::kCount, index, count, one(), collect([&] { for_each_element(places, body); }))
             .valued(1));
  });
}

}  // namespace ferry::frontend::fortran
