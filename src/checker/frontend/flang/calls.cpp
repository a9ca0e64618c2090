// Lowers calls, and the ways in which an actual argument meets its dummy.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/frontend/flang/directives.h"
#include "checker/frontend/flang/libraries.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;
using Intent = Symbol::Intent;
using Kind = Symbol::Kind;
using Spacing = Place::Spacing;

// Compilers have these without an interface. Flang knows only some of them as intrinsics.
bool is_extension(const Symbol& callee) {
  return !callee.has_interface && callee.kind == Kind::kProcedure &&
         llvm::is_contained(
             {"rand", "irand", "srand", "getarg", "iargc", "flush", "sleep", "abort", "exit"},
             callee.name);
}

// One for each dummy; null where none is given, and for the object of a binding.
std::vector<const Tree*> in_order_of_dummies(const Call& call) {
  const std::vector<const Symbol*>& dummies = call.callee->members;
  const int passed = call.object ? call.callee->passed_object : -1;
  std::vector<const Tree*> actuals(dummies.size());
  std::size_t next = 0;
  for (const Argument& argument : call.arguments) {
    next += std::cmp_equal(next, passed) ? 1 : 0;
    const auto named = llvm::find_if(
        dummies, [&](const Symbol* dummy) { return dummy && dummy->name == argument.keyword; });
    const std::size_t position = named == dummies.end() ? next++ : named - dummies.begin();
    if (position >= actuals.size()) actuals.resize(position + 1);
    actuals[position] = argument.value;
  }
  if (passed >= 0) actuals[passed] = &(*call.object)[0];
  return actuals;
}

const Symbol* dummy_at(const Call& call, std::size_t position) {
  return position < call.callee->members.size() ? call.callee->members[position] : nullptr;
}

Node is_contiguous(const Place& data) {
  return ir::make(Op::kEqual, bytes_spanned(data),
                  ir::multiply(product(shape_of(data)), data.element_size));
}

}  // namespace

const Tree* Call::argument(std::size_t position, std::string_view keyword) const {
  for (const Argument& given : arguments) {
    if (!keyword.empty() && given.keyword == keyword) return given.value;
  }
  return position < arguments.size() && arguments[position].keyword.empty()
             ? arguments[position].value
             : nullptr;
}

std::optional<Call> FunctionBuilder::as_call(const Tree& code) {
  const Tree& form = code.is("Expr") ? code[0] : code;
  Call call{.callee = code.symbol, .span = source.span(code), .type = code.type};
  const Tree* written = form.is("CallStmt") && !form.child("Call") ? &form : form.child("Call");
  if (!written) {
    // An operator or assignment that the program defines.
    for (const Tree* operand : form.all("Expr")) call.arguments.push_back({{}, operand});
    const bool is_defined = call.callee && call.callee->kind != Kind::kIntrinsic &&
                            !form.is("Expr::Parentheses") && !form.is("Expr::UnaryPlus") &&
                            call.callee->members.size() == call.arguments.size() &&
                            !call.arguments.empty();
    if (!is_defined) return std::nullopt;
    if (call.callee->procedure) call.callee = call.callee->procedure;
    call.name = call.callee->name;
    return call;
  }
  const Tree& designator = (*written)[0];
  call.object = designator.find("StructureComponent");
  const Tree& name = call.object ? (*call.object)[1] : designator;
  if (!call.callee || (name.symbol && name.symbol->kind == Kind::kIntrinsic))
    call.callee = name.symbol;
  if (!call.callee && unit.damage.has_errors && code.is("Expr")) return std::nullopt;
  if (!call.callee) throw Unsupported{call.span, "calls something that is not followed"};
  // Flang may have put the procedure in the place of a binding that nothing can override.
  if (call.object && name.symbol && name.symbol->kind == Kind::kBinding &&
      call.callee->kind == Kind::kProcedure)
    call.callee = name.symbol;
  llvm::StringRef plain = call.callee->name;
  plain.consume_front("__builtin_");
  call.name = plain;
  call.name_span = source.span(name);
  for (const Tree* argument : written->all("ActualArgSpec")) {
    const Tree* keyword = argument->child("Keyword");
    if (const Tree* actual = argument->find("Expr"))
      call.arguments.push_back({keyword ? (*keyword)[0].text : "", actual});
  }
  return call;
}

// A derived type, a pointer or an allocatable is returned through a first, hidden argument.
std::optional<Place> FunctionBuilder::result_of(const Tree& expression) {
  const std::optional<Call> called = as_call(expression);
  const Symbol* result = called && !is_library(*called->callee) ? called->callee->result : nullptr;
  if (!result || result->kind != Kind::kVariable ||
      (called->callee->is_elemental && expression.rank > 0))
    return std::nullopt;
  if (result->shape != Symbol::Shape::kDeferred &&
      (!result->type.derived || !result->bounds.empty()))
    return std::nullopt;
  Place data = place(*result, {temporary(ir::constant(types.storage_size(*result)))}, called->span);
  call(*called, &expression, &data);
  return data;
}

Node FunctionBuilder::call(const Call& call, const Tree* expression, const Place* result) {
  const Symbol& callee = *call.callee;
  if (std::optional<Node> result = call_in_part(call, expression)) return std::move(*result);
  if (callee.kind == Kind::kIntrinsic || is_extension(callee) ||
      call.name.starts_with("c_associated_c_"))
    return intrinsic(call, expression);
  if (const Tree* definition = unit.statement_function(callee))
    return inline_function(*definition, call);
  const bool is_foreign = is_library(callee);
  if (std::optional<Node> known = is_foreign ? lower_runtime_call(*this, call) : std::nullopt)
    return std::move(*known);
  const std::vector<const Tree*> actuals = in_order_of_dummies(call);
  const bool has_array =
      llvm::any_of(call.arguments, [](const Argument& given) { return given.value->rank > 0; });
  if (callee.is_elemental && has_array && !is_foreign) return call_elementwise(call, actuals);

  const llvm::SaveAndRestore unmasked(is_masked_, false);
  const llvm::SaveAndRestore called(callee_,
                                    callee.kind == Kind::kProcedure ? unit.function_id(callee) : 0);
  std::vector<Node> arguments;
  std::vector<Node> afterwards;
  if (result) arguments.push_back(result->descriptor ? result->descriptor : result->address);
  for (const auto& [position, actual] : llvm::enumerate(actuals)) {
    const Symbol* dummy = dummy_at(call, position);
    if (!dummy && position < callee.members.size()) continue;
    if (!actual) {
      // An absent array is one whose descriptor points nowhere.
      const bool is_array = takes_descriptor(*dummy) && dummy->shape != Symbol::Shape::kDeferred;
      arguments.push_back(is_array && !is_foreign
                              ? temporary(ir::constant(types.storage_size(*dummy)))
                              : ir::constant(0));
    } else {
      arguments.push_back(is_foreign ? pass_to_library(*actual, dummy, only_reads_arrays(call.name))
                                     : pass(*actual, dummy, afterwards));
    }
  }
  Node returned = let(invoke(call, std::move(arguments)));
  for (Node& step : afterwards) emit(std::move(step));
  if (call.name == "mpi_abort") emit(ir::make(Op::kStop));
  return returned;
}

Node FunctionBuilder::call_elementwise(const Call& call, const std::vector<const Tree*>& actuals) {
  std::vector<Place> data;
  data.reserve(actuals.size());
  for (const Tree* actual : actuals)
    data.push_back(actual ? data_of(*actual) : Place{.address = ir::constant(0)});
  for_each_element(data, [&](const std::vector<Place>& elements) {
    std::vector<Node> arguments;
    std::vector<Node> afterwards;
    const Symbol* result = call.callee->result;
    if (result && result->type.derived)
      arguments.push_back(temporary(ir::constant(types.storage_size(*result))));
    for (const auto& [position, element] : llvm::enumerate(elements))
      arguments.push_back(pass(element, dummy_at(call, position), afterwards));
    Node called = invoke(call, std::move(arguments));
    emit(is_masked_ ? ir::make(Op::kIf, ir::unknown(), std::move(called), Node{})
                    : std::move(called));
  });
  return ir::unknown(scalar_of(call.type));
}

Node FunctionBuilder::invoke(const Call& call, std::vector<Node> arguments) {
  arguments.insert(arguments.begin(), target_of(call));
  const bool returns_number = call.callee->result ? !is_aggregate(*call.callee->result) : true;
  return {.op = Op::kCall,
          .scalar = returns_number ? scalar_of(call.type) : Scalar::kOther,
          .span = call.span,
          .operands = std::move(arguments)};
}

Node FunctionBuilder::target_of(const Call& call) {
  const Symbol& callee = *call.callee;
  if (callee.kind == Kind::kProcedurePointer) {
    const Place pointer = call.object ? place(*call.object) : place(callee, call.name_span);
    return load_word(pointer.address, 0, Scalar::kAddress);
  }
  if (callee.kind == Kind::kBinding) {
    const Place object = call.object ? place((*call.object)[0]) : Place{};
    const Node dynamic_class =
        object.dynamic_class ? object.dynamic_class : ir::constant(types.class_id(object.type));
    return ir::make(Op::kMethod, dynamic_class).valued(ir::id_of(callee.name));
  }
  // Which variant runs depends on the device.
  if (unit.declarations.replaced.contains(callee.link_name)) return {};
  return ir::make(Op::kFunction).valued(unit.function_id(callee));
}

std::optional<Node> FunctionBuilder::procedure_value(const Tree& expression) {
  const Tree* designator = expression.is("Expr") ? expression.child("Designator") : nullptr;
  const Tree* last = designator ? &(*designator)[0] : nullptr;
  if (last && last->is("StructureComponent")) last = &(*last)[1];
  const Symbol* symbol = last ? last->symbol : nullptr;
  if (!symbol) return std::nullopt;
  if (symbol->kind == Kind::kProcedure)
    return ir::make(Op::kFunction).valued(unit.function_id(*symbol));
  if (symbol->kind == Kind::kProcedurePointer)
    return load_word(place(*designator).address, 0, Scalar::kAddress);
  return symbol->kind == Kind::kIntrinsic ? std::optional(ir::unknown(Scalar::kAddress))
                                          : std::nullopt;
}

Node FunctionBuilder::pass(const Tree& actual, const Symbol* dummy, std::vector<Node>& afterwards) {
  if (!actual.is("Expr")) return pass(place(actual), dummy, afterwards);
  if (std::optional<Node> procedure = procedure_value(actual)) {
    if (!dummy || !dummy->is_pointer) return std::move(*procedure);
    return procedure->op == Op::kLoad ? (*procedure)[0] : ir::unknown(Scalar::kAddress);
  }
  if (dummy && dummy->is_value && !is_aggregate(*dummy)) return let(value(actual));
  return pass(data_of(actual), dummy, afterwards);
}

Node FunctionBuilder::pass(const Place& data, const Symbol* dummy, std::vector<Node>& afterwards) {
  if (dummy && dummy->is_value && !is_aggregate(*dummy))
    return ir::load(data.address, scalar_of(data.type), data.type.size).at(data.span);
  if (dummy && takes_descriptor(*dummy)) {
    const bool is_same =
        dummy->shape == Symbol::Shape::kDeferred && (data.is_allocatable() || data.is_pointer());
    if (is_same && !data.is_borrowed) return data.descriptor;
    Node descriptor = temporary(ir::constant(descriptor_size(data.axes.size())));
    // gfortran passes `cells%u` as a copy, though other compilers only give it a stride.
    function_.variables[descriptor.value].is_packed =
        data.is_component && !data.axes.empty() && data.whole_axes.empty() && !dummy->is_pointer;
    associate(descriptor, data);
    return descriptor;
  }
  if (data.axes.empty() || data.spacing <= Spacing::kRun || data.is_assumed_size())
    return let(data.address);
  Place section = data;
  section.address = let(data.address);
  if (data.spacing == Spacing::kVague) return let(ir::make(Op::kEscape, section.address));
  // A callee that leaves the device alone does the same with a copy as with the data itself.
  Node is_as_good =
      ir::make(Op::kAnd, ir::make(Op::kNot, ir::make(Op::kSurely, is_contiguous(data))),
               ir::make(Op::kNot, ir::make(Op::kOnDevice).valued(callee_)));
  const Node has_gaps =
      data.spacing == Spacing::kSparse
          ? ir::constant(1)
          : let(ir::make(Op::kOr, ir::make(Op::kSurely, ir::make(Op::kNot, is_contiguous(data))),
                         callee_ == 0 ? ir::constant(0) : std::move(is_as_good)));
  Node packed;
  Node copy_in = collect([&] {
    packed = pack(section, dummy ? dummy->intent : Intent::kUnknown, has_gaps, afterwards);
  });
  // If it cannot be told whether there is a copy, nothing can be said of the data.
  Node in_place = ir::make(Op::kIf, ir::make(Op::kSurely, is_contiguous(data)), section.address,
                           ir::make(Op::kEscape, section.address));
  return let(
      ir::make(Op::kIf, has_gaps, ir::then(std::move(copy_in), packed), std::move(in_place)));
}

// The callee wants its elements side by side, so it gets a copy.
Node FunctionBuilder::pack(const Place& section, Intent intent, const Node& has_gaps,
                           std::vector<Node>& afterwards) {
  if (intent == Intent::kIn) touch(section, Op::kRead);
  Node copy_back = collect([&] {
    if (intent == Intent::kOut) return touch(section, Op::kWrite);
    if (intent != Intent::kIn)
      emit(ir::make(Op::kWrite, section.address, ir::unknown()).with(ir::kPerhaps));
  });
  afterwards.push_back(ir::make(Op::kIf, has_gaps, std::move(copy_back), Node{}));
  Node packed = temporary(ir::multiply(product(shape_of(section)), section.element_size));
  function_.variables[packed.value] = {.span = section.span, .is_packed = true};
  emit(ir::make(Op::kWrite, packed, ir::unknown()));
  return packed;
}

// A library that gets a handle cannot reach the rest of the derived type that holds it.
Node FunctionBuilder::pass_alone(const Place& scalar) {
  const Node address = let(scalar.address);
  const Node bytes = ir::constant(scalar.type.size);
  const Node copy = temporary(bytes);
  Node number = ir::load(address, Scalar::kInteger, scalar.type.size).with(ir::kUnwatched);
  emit(ir::store(copy, std::move(number), Scalar::kInteger, scalar.type.size).with(ir::kUnwatched));
  const Op access = scalar.symbol->intent == Intent::kIn ? Op::kRead : Op::kWrite;
  emit(ir::make(access, address, bytes).with(ir::kPerhaps).at(scalar.span));
  return copy;
}

// Such a procedure maps nothing, and does to its arguments no more than their intents allow.
Node FunctionBuilder::pass_to_library(const Tree& actual, const Symbol* dummy, bool reads_arrays) {
  if (std::optional<Node> procedure = procedure_value(actual)) return std::move(*procedure);
  const bool is_input = dummy && (dummy->intent == Intent::kIn || dummy->is_value);
  // With no interface it goes by address, since the program may define a routine of that name.
  if ((dummy && !as_designator(actual)) || (is_input && !is_aggregate(*dummy)))
    return let(value(actual));
  const Place data = data_of(actual);
  const bool may_be_member = data.is_component || (data.symbol && data.symbol->is_dummy);
  if (may_be_member && !data.symbol->is_optional && data.whole_axes.empty() && data.axes.empty() &&
      data.spacing != Spacing::kVague && scalar_of(data.type) == Scalar::kInteger)
    return pass_alone(data);
  const Node& address = data.address;
  return is_input || (reads_arrays && actual.rank > 0)
             ? ir::make(Op::kRead, address, ir::unknown()).with(ir::kPerhaps)
             : address;
}

}  // namespace ferry::frontend::fortran
