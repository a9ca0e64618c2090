// Lowers the body of one procedure. Its methods are spread over the files named below.
//
// Whatever has an effect is emitted as code, in order. The nodes that methods return only read, so
// they can be used twice. Arguments are passed as Fortran passes them, so C can call and be called.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <functional>

#include "checker/frontend/flang/control_flow.h"
#include "checker/frontend/flang/emitter.h"
#include "checker/frontend/flang/unit_builder.h"
#include "checker/frontend/models/directive_stack.h"

namespace ferry::frontend::fortran {

// A variable, or some part of one.
struct Place {
  // How its elements lie, from the best case to the worst.
  enum class Spacing : std::uint8_t {
    kDense,   // side by side
    kRun,     // side by side, if those of the whole array are
    kBlock,   // side by side, if its first sections happen to be whole
    kSparse,  // apart
    kVague,   // it is not known which they are
  };

  ir::Node address;  // of its first element
  DataType type;
  ir::Node element_size;  // kUnknown, for a string whose length varies
  ir::Node dynamic_class;
  std::vector<ir::Axis> axes;
  Spacing spacing = Spacing::kDense;
  ir::Span span;

  // Of its last name, before any subscripts.
  const Symbol* symbol = nullptr;
  ir::Span name;
  ir::Node descriptor;
  ir::Node origin;
  std::vector<ir::Axis> whole_axes;
  bool is_whole = true;
  bool is_component = false;
  bool is_borrowed = false;   // see Binding::data
  bool is_on_device = false;  // though the code runs on the host, as CUDA Fortran allows

  bool is_allocatable() const { return is_whole && symbol && symbol->is_allocatable; }
  bool is_pointer() const { return is_whole && symbol && symbol->is_pointer; }
  bool is_assumed_size() const { return !axes.empty() && !axes.back().extent; }
};

using Shape = std::vector<ir::Node>;  // extents

struct Argument {
  std::string keyword;
  const Tree* value = nullptr;
};

// A call, or an operator or assignment that stands for one.
struct Call {
  const Symbol* callee = nullptr;
  std::string name;
  const Tree* object = nullptr;  // the `a%b` of a call to a binding or a pointer component
  std::vector<Argument> arguments;
  ir::Span span;
  ir::Span name_span;
  DataType type;  // of its result

  // By keyword, or else by position. Null if it is not given.
  const Tree* argument(std::size_t position, std::string_view keyword = {}) const;
};

struct OpenDirective : OpenDirectiveBase {
  Bindings bindings;
  std::set<const Symbol*> mapped;                   // variables that its clauses map
  std::set<const Symbol*> trusted;                  // variables said to be on the device
  std::function<Implicit(const Symbol&)> implicit;  // of a kernel
};

// A word that only the compiler's own code reads and writes.
ir::Node load_word(ir::Node address, std::int64_t offset = 0,
                   ir::Scalar scalar = ir::Scalar::kInteger);
ir::Node store_word(ir::Node address, std::int64_t offset, ir::Node value,
                    ir::Scalar scalar = ir::Scalar::kInteger);

ir::Node product(const Shape& extents);
Shape shape_of(const Place& place);
ir::Node bytes_spanned(const Place& place);  // from its first byte to its last
ir::Node each_element(const Place& place);   // the address of all of them at once
std::vector<ir::Axis> dense_axes(const Shape& extents, ir::Node element_size);

// Looks through an "Expr". Null if that is no variable, such as a named constant.
const Tree* as_designator(const Tree& expression);

class FunctionBuilder : public DirectiveStack<OpenDirective>, public Emitter {
 public:
  FunctionBuilder(UnitBuilder& unit, ir::Function& function)
      : DirectiveStack(function), unit(unit), source(unit.source), types(unit.types) {}

  // variables.cpp. `build` takes the variables of the host, and returns its own.
  Bindings build(const ProgramUnit& procedure, const Bindings& host);
  ir::Node build_initializer(const Symbol& global);
  std::int64_t add_variable(ir::Variable variable);
  ir::Node temporary(ir::Node bytes);  // lasts until the end of the statement
  ir::Node scoped(const ir::Span& span, const Tree& specifications,
                  llvm::function_ref<ir::Node()> body);
  void name_selector(const Symbol& name, const Place& selector, bool associates_variable);

  // scopes.cpp
  Binding binding_of(const Symbol& variable);
  void with_index(const Symbol* index, llvm::function_ref<void(const ir::Node& load)> body);
  bool is_in_device_routine() const { return function_.on_device; }

  // places.cpp
  Place place(const Tree& designator);
  Place place(const Symbol& variable, const ir::Span& span);
  Place place(const Symbol& variable, const Binding& binding, const ir::Span& span);
  Place component(const Place& owner, const Component& member);
  void touch(const Place& place, ir::Op read_or_write);
  void for_each_element(std::vector<Place> places,
                        llvm::function_ref<void(const std::vector<Place>&)> body);

  // expressions.cpp
  ir::Node value(const Tree& expression);  // of anything but a number or an address, just the reads
  void evaluate(const Tree& expression) { emit(value(expression)); }
  Place data_of(const Tree& expression);  // in a temporary, unless it is a variable
  ir::Node host_only(const std::string& routine, const ir::Span& span);

  // calls.cpp
  ir::Node pass_to_library(const Tree& actual, const Symbol* dummy, bool reads_arrays = false);

  // shapes.cpp
  std::optional<Shape> shape(const Tree& expression);

  // storage.cpp
  void associate(const ir::Node& descriptor, const Place& target);

  // assignments.cpp
  void masked(const Tree& construct);

  // statements.cpp
  void statement(const Tree& code, bool in_block);
  const ir::Span& statement_span() const { return statement_span_; }
  ir::Node condition(const Tree& expression);
  void count(const ir::Node& counter, const Tree& bounds, llvm::function_ref<ir::Node()> body);
  void concurrent(llvm::ArrayRef<const Tree*> controls, const Tree& header,
                  llvm::function_ref<ir::Node()> body);

  UnitBuilder& unit;
  const SourceText& source;
  Types& types;
  ControlFlow flow{*this};

 private:
  struct Block {
    ir::Span span;
    std::vector<ir::Node> entry;
    std::vector<ir::Node> cleanups;
  };

  // variables.cpp
  void bind_parameters(const ProgramUnit& procedure);
  Binding declare(const Symbol& variable);
  Binding declare_dummy(const Symbol& dummy, std::int64_t parameter);
  Binding declare_pointee(const Symbol& pointee);
  Binding declare_local(const Symbol& variable);
  ir::Variable describe(const Symbol& variable, bool is_reference);
  std::vector<ir::Axis> declared_axes(const Symbol& array);
  void give_result(const Symbol& result);

  // scopes.cpp
  Bindings& innermost_bindings();
  Binding binding_of(const Symbol& variable, std::size_t depth);
  Binding capture(const Symbol& variable, const Binding& outside, OpenDirective& kernel);
  bool gives_up_on(const Place& borrowed);

  // places.cpp
  Place subscripted(const Place& array, const Tree& element);
  void select_triplet(Place& section, const ir::Axis& axis, const Tree& triplet);

  // expressions.cpp
  ir::Node bare_value(const Tree& expression);
  ir::Node constant(const Tree& expression);
  ir::Node operation(const Tree& expression);
  ir::Node read_all(const Tree& expression);
  void read_parts(const Tree& tree);
  ir::Node inline_function(const Tree& definition, const Call& call);

  // shapes.cpp
  std::optional<Shape> shape_of_intrinsic(const Call& call, int rank);
  std::optional<ir::Node> count_values(const Tree& list);

  // intrinsics.cpp
  ir::Node intrinsic(const Call& call, const Tree* expression);
  std::optional<ir::Node> inquiry(const Call& call);
  std::optional<ir::Node> arithmetic(const Call& call);
  void intrinsic_subroutine(const Call& call);
  void convert_pointer(const Call& call);

  // calls.cpp
  std::optional<Call> as_call(const Tree& code);
  ir::Node call(const Call& call, const Tree* expression, const Place* result = nullptr);
  ir::Node call_elementwise(const Call& call, const std::vector<const Tree*>& actuals);
  ir::Node invoke(const Call& call, std::vector<ir::Node> arguments);
  ir::Node target_of(const Call& call);
  ir::Node pass(const Tree& actual, const Symbol* dummy, std::vector<ir::Node>& afterwards);
  ir::Node pass(const Place& data, const Symbol* dummy, std::vector<ir::Node>& afterwards);
  ir::Node pack(const Place& section, Symbol::Intent intent, const ir::Node& has_gaps,
                std::vector<ir::Node>& afterwards);
  ir::Node pass_alone(const Place& scalar);
  std::optional<ir::Node> procedure_value(const Tree& expression);
  std::optional<Place> result_of(const Tree& expression);

  // assignments.cpp
  void assignment(const Tree& statement);
  void assign(const Place& target, const Tree& expression);
  void copy(const Place& target, const Place& original);
  void copy_allocatables(const Place& target, const Place& original);
  void construct(const Place& target, const Tree& constructor);
  void reallocate(const Place& target, const Tree& expression);
  void pointer_assignment(const Tree& statement);
  void point_at(const Place& pointer, const Tree& expression);

  // storage.cpp
  void allocate_statement(const Tree& statement);
  void allocate(const Place& target, Place model, const ir::Span& span);
  void initialize(const Place& data);
  void deallocate(const Place& target, const ir::Span& span);
  void finalize_by_class(const Place& data, const ir::Span& span);
  void finalize(const Place& data, const ir::Span& span);
  void nullify(const Place& pointer);
  void move_allocation(const Place& from, const Place& to, const ir::Span& span);
  void report_status(const Tree& statement);

  // statements.cpp
  void action(const Tree& code);

  // unread.cpp
  void action_in_part(const Tree& statement);
  void give_up_on_names(const ir::Span& text);
  void give_up_on_skipped(const ir::Span& code);
  bool is_cuda_kernel(const Tree& code) const;
  std::optional<ir::Node> value_in_part(const Tree& expression);
  std::optional<ir::Node> call_in_part(const Call& call, const Tree* expression);
  ir::Node call_into_missing_module(const Call& call);
  bool passes_device_data(const Call& call) const;
  ir::Node call_device_twin(const Call& call, const Tree* expression);
  ir::Node call_as_library(const Call& call);

  Bindings bindings_;
  std::map<const Symbol*, std::int64_t> parameters_;
  std::map<const Symbol*, const Tree*> array_specs_;  // the trees that hold their bounds
  std::deque<Block> blocks_;
  ir::Span statement_span_;
  std::vector<ir::Node> temporaries_;
  std::set<const DerivedType*> types_in_progress_;
  ir::Id callee_ = 0;  // whose arguments are being passed, if it is known
  unsigned depth_ = 0;
  bool moves_allocations_ = false;  // the procedure calls move_alloc
  bool is_masked_ = false;          // arrays are read and written only where some mask is true
};

// unread.cpp. Flang takes `grid%size(1)` for a call until it knows better.
bool is_missing_array(const Tree& untyped_expression);

// input_output.cpp
void lower_input_output(FunctionBuilder& builder, const Tree& statement);
void receive(FunctionBuilder& builder, const Place& variable);  // a value from outside

inline constexpr unsigned kDeepestNesting = 1000;

}  // namespace ferry::frontend::fortran
