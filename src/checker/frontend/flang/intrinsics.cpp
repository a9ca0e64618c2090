// Fortran's intrinsic procedures, and those of iso_c_binding.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/frontend/flang/function_builder.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return llvm::is_contained(names, name);
}

Node is_set(Node address) {
  return ir::make(Op::kNot, ir::make(Op::kEqual, std::move(address), ir::constant(0)));
}

// Asking about a pointer or allocatable reads none of its data.
Node quietly(Node address) {
  const bool is_load = address.op == Op::kLoad;
  return std::move(address).with(ir::kUnwatched, is_load);
}

// What `size`, `lbound` or `ubound` gives for one dimension.
Node bound_of(const ir::Axis& axis, std::string_view inquiry) {
  if (inquiry == "lbound") return axis.lower;
  if (!axis.extent) return ir::unknown();
  return inquiry == "size" ? axis.extent
                           : ir::subtract(ir::add(axis.lower, axis.extent), ir::constant(1));
}

bool reads_nothing(std::string_view name) {
  return is_one_of(name,
                   {"size",     "shape",         "lbound",       "ubound",          "len",
                    "kind",     "rank",          "storage_size", "sizeof",          "c_sizeof",
                    "huge",     "tiny",          "epsilon",      "bit_size",        "precision",
                    "range",    "digits",        "radix",        "maxexponent",     "minexponent",
                    "new_line", "is_contiguous", "same_type_as", "extends_type_of", "null",
                    "c_funloc"});
}

bool needs_the_host(std::string_view name) {
  return is_one_of(name, {"random_number",
                          "random_seed",
                          "random_init",
                          "rand",
                          "irand",
                          "srand",
                          "cpu_time",
                          "system_clock",
                          "date_and_time",
                          "time",
                          "second",
                          "etime",
                          "get_command",
                          "get_command_argument",
                          "command_argument_count",
                          "getarg",
                          "iargc",
                          "get_environment_variable",
                          "execute_command_line",
                          "system",
                          "sleep",
                          "flush"});
}

}  // namespace

Node FunctionBuilder::intrinsic(const Call& call, const Tree* expression) {
  if (needs_the_host(call.name)) emit(host_only(call.name, call.span));
  if (!expression) return intrinsic_subroutine(call), Node{};
  if (std::optional<Node> answer = inquiry(call)) return std::move(*answer);
  if (reads_nothing(call.name))
    return call.name == "null" ? ir::constant(0) : ir::unknown(scalar_of(call.type));
  if (std::optional<Node> result = expression->rank == 0 ? arithmetic(call) : std::nullopt)
    return std::move(*result);

  const bool has_mask = is_one_of(call.name, {"merge", "pack", "unpack"}) ||
                        (call.arguments.size() > 1 && call.arguments.back().value->rank > 0 &&
                         call.arguments.back().value->type.category == Category::kLogical);
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    const bool is_mask = argument.value->type.category == Category::kLogical && index > 0;
    const llvm::SaveAndRestore masked(is_masked_, is_masked_ || (has_mask && !is_mask));
    const Tree* mold = call.name == "transfer" && index == 1 ? argument.value : nullptr;
    if (call.name == "merge" && argument.value->rank == 0 && index < 2) {
      emit(ir::make(Op::kIf, ir::unknown(), collect([&] { evaluate(*argument.value); }), Node{}));
    } else if (!mold) {
      evaluate(*argument.value);
    }
  }
  if (is_one_of(call.name, {"command_argument_count", "iargc"}))
    return ir::make(Op::kInput).yielding(ir::Scalar::kInteger).valued(ir::kArgumentCount);
  return ir::make(needs_the_host(call.name) ? Op::kInput : Op::kUnknown)
      .yielding(scalar_of(call.type));
}

std::optional<Node> FunctionBuilder::inquiry(const Call& call) {
  const Tree* subject = call.arguments.empty() ? nullptr : call.arguments.front().value;
  if (!subject) return std::nullopt;
  if (call.name.starts_with("c_associated") && call.arguments.size() == 1)
    return is_set(value(*subject));
  if (is_one_of(call.name, {"present", "associated"}) && !as_designator(*subject))
    return ir::unknown();
  if (!is_one_of(call.name, {"size", "lbound", "ubound", "allocated", "associated", "present",
                             "c_loc", "loc", "sizeof", "c_sizeof"}) ||
      !as_designator(*subject))
    return std::nullopt;
  Place data;
  const auto describe = [&] { data = data_of(*subject); };
  call.name.ends_with("loc") ? describe() : without_capturing(describe);
  if (call.name == "loc")  // a step of its own, so that it is not taken for a passed section
    return ir::make(Op::kSequence, ir::make(Op::kEscape, data.address).with(ir::kPerhaps));
  if (call.name == "c_loc") return data.address;
  if (call.name.ends_with("sizeof"))
    return ir::multiply(product(shape_of(data)), data.element_size);
  if (call.name == "present") {
    if (data.symbol->is_value) return ir::unknown();
    return is_set(data.symbol->shape == Symbol::Shape::kDeferred ? data.descriptor
                                                                 : quietly(data.address));
  }
  if (call.name == "allocated" || call.name == "associated") {
    if (call.arguments.size() == 1) return is_set(quietly(data.address));
    const Tree* other = call.arguments.back().value;
    if (!other || !as_designator(*other)) return ir::unknown();
    Place target;
    without_capturing([&] { target = data_of(*other); });
    return ir::make(Op::kAnd, is_set(quietly(data.address)),
                    ir::make(Op::kEqual, quietly(data.address), quietly(target.address)));
  }

  const Tree* dimension = call.argument(1, "dim");
  if (data.symbol->shape == Symbol::Shape::kAssumedRank) return std::nullopt;
  if (!dimension)
    return call.name == "size" ? std::optional(product(shape_of(data))) : std::nullopt;
  if (dimension->constant) {
    if (*dimension->constant < 1 || *dimension->constant > std::ssize(data.axes))
      return std::nullopt;
    return bound_of(data.axes[*dimension->constant - 1], call.name);
  }
  const Node number = let(value(*dimension));
  Node bound = ir::unknown();
  for (const auto& [index, axis] : llvm::enumerate(data.axes)) {
    Node is_meant = ir::make(Op::kSurely, ir::make(Op::kEqual, number, ir::constant(index + 1)));
    bound = ir::make(Op::kIf, std::move(is_meant), bound_of(axis, call.name), std::move(bound));
  }
  return let(std::move(bound).yielding(Scalar::kInteger));
}

std::optional<Node> FunctionBuilder::arithmetic(const Call& call) {
  const bool has_integers =
      !call.arguments.empty() && llvm::all_of(call.arguments, [](const Argument& argument) {
        return argument.value->rank == 0 && scalar_of(argument.value->type) == Scalar::kInteger;
      });
  if (!has_integers || scalar_of(call.type) != Scalar::kInteger) return std::nullopt;
  if (call.name == "int" || call.name == "logical") return value(*call.arguments.front().value);
  if (call.name == "merge")
    return let(ir::make(Op::kIf, condition(*call.argument(2, "mask")),
                        condition(*call.argument(0, "tsource")),
                        condition(*call.argument(1, "fsource"))));
  const Op op = is_one_of(call.name, {"min", "min0"})   ? Op::kMinimum
                : is_one_of(call.name, {"max", "max0"}) ? Op::kMaximum
                : call.name == "mod"                    ? Op::kRemainder
                                                        : Op::kNothing;
  if (op == Op::kNothing) return std::nullopt;
  Node result = value(*call.arguments.front().value);
  for (const Argument& argument : llvm::drop_begin(call.arguments))
    result = ir::make(op, std::move(result), value(*argument.value));
  return result;
}

void FunctionBuilder::intrinsic_subroutine(const Call& call) {
  if (call.name == "move_alloc")
    return move_allocation(data_of(*call.argument(0, "from")), data_of(*call.argument(1, "to")),
                           call.span);
  if (call.name == "c_f_pointer") return convert_pointer(call);
  const bool has_only_inputs =
      is_one_of(call.name, {"exit", "abort", "sleep", "flush", "srand", "system", "random_init"});
  const bool starts_with_input =
      is_one_of(call.name, {"get_command_argument", "getarg", "get_environment_variable",
                            "execute_command_line", "c_f_procpointer"});
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    const bool is_input = has_only_inputs || (starts_with_input && index == 0) ||
                          argument.keyword == "put" || (call.name == "mvbits" && index != 3);
    if (is_input || !as_designator(*argument.value)) {
      evaluate(*argument.value);
    } else {
      receive(*this, data_of(*argument.value));
    }
  }
  if (call.name == "exit" || call.name == "abort") emit(ir::make(Op::kStop));
}

void FunctionBuilder::convert_pointer(const Call& call) {
  const Place pointer = data_of(*call.argument(1, "fptr"));
  Place target{.address = let(value(*call.argument(0, "cptr"))),
               .type = pointer.type,
               .element_size = pointer.element_size};
  if (gives_up_on(pointer)) return;
  Shape extents(pointer.axes.size(), ir::unknown());
  const Tree* given = call.argument(2, "shape");
  const Tree* list = given ? (*given)[0].child("AcSpec") : nullptr;
  const std::vector<const Tree*> values = list ? list->all("Expr") : std::vector<const Tree*>();
  if (values.size() == extents.size()) {
    for (const auto& [extent, written] : llvm::zip(extents, values)) extent = let(value(*written));
  }
  target.axes = dense_axes(extents, target.element_size);
  associate(pointer.descriptor, target);
}

}  // namespace ferry::frontend::fortran
