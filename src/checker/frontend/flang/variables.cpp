// Gives each variable its storage. An array whose bounds are not constants has a descriptor, even
// where a compiler would keep none, so that findings can name its elements.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/frontend/flang/directives.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;
using Kind = Symbol::Kind;

Node reference_in(std::int64_t variable) {
  return load_word(ir::local(variable), 0, Scalar::kAddress);
}

Node as_seen_from_inside(Node node, ir::Id host) {
  if (node.op == Op::kLocal)
    return ir::make(Op::kOuter, ir::make(Op::kFunction).valued(host)).valued(node.value);
  for (Node& operand : node.operands) operand = as_seen_from_inside(std::move(operand), host);
  return node;
}

bool has_bounds(const Tree& tree) {
  return tree.child("ExplicitShapeSpec") || tree.child("AssumedShapeSpec") ||
         tree.child("AssumedSizeSpec") || tree.child("ImpliedShapeSpec");
}

// Bounds stand after the name, or in a `dimension` attribute of the whole statement.
void find_array_specs(const Tree& tree, const Tree* attribute,
                      std::map<const Symbol*, const Tree*>& found) {
  if (tree.is("InterfaceBlock") || tree.is("DerivedTypeDef")) return;
  if (tree.is("TypeDeclarationStmt")) attribute = has_bounds(tree) ? &tree : nullptr;
  if (const Tree* name = tree.child("Name");
      name && (has_bounds(tree) || (attribute && tree.is("EntityDecl"))))
    found[name->symbol] = has_bounds(tree) ? &tree : attribute;
  for (const Tree& child : tree.children) find_array_specs(child, attribute, found);
}

void find_constants(const Tree& tree, std::map<std::string, std::int64_t>& found) {
  if (tree.is("InterfaceBlock") || tree.is("BlockConstruct") || tree.is("InternalSubprogramPart"))
    return;
  if (tree.is("Name") && tree.symbol && tree.symbol->kind == Kind::kConstant && tree.symbol->value)
    found[tree.text] = *tree.symbol->value;
  for (const Tree& child : tree.children) find_constants(child, found);
}

bool is_returned_in_place(const Symbol& result) {
  return result.shape == Symbol::Shape::kDeferred || (result.type.derived && result.bounds.empty());
}

}  // namespace

std::int64_t FunctionBuilder::add_variable(ir::Variable variable) {
  function_.variables.push_back(std::move(variable));
  return function_.variables.size() - 1;
}

Node FunctionBuilder::temporary(Node bytes) {
  Node storage = ir::local(add_variable({}));
  emit(ir::make(Op::kDeclare, storage, std::move(bytes)).with(ir::kZeroed));
  temporaries_.push_back(storage);
  return storage;
}

ir::Variable FunctionBuilder::describe(const Symbol& variable, bool is_reference) {
  return {.name = unit.spelling(variable),
          .type = types.id_of(variable),
          .is_reference = is_reference,
          .span = source.span(variable.declared_at),
          .scope = blocks_.back().span,
          .is_optional = variable.is_optional && !is_described(variable),
          .is_assumed_size = variable.shape == Symbol::Shape::kAssumedSize,
          .is_polymorphic = variable.type.is_polymorphic};
}

// The parameters are where a result goes, if it is not a plain number, and then the dummies.
void FunctionBuilder::bind_parameters(const ProgramUnit& procedure) {
  const Symbol* symbol = procedure.is_main() ? nullptr : procedure.tree->symbol;
  if (!symbol) return;
  if (symbol->result && is_returned_in_place(*symbol->result))
    parameters_[symbol->result] = add_variable(describe(*symbol->result, true));
  for (const Symbol* dummy : symbol->members) {
    if (!dummy) continue;
    const bool is_own_copy = dummy->kind == Kind::kProcedurePointer
                                 ? !dummy->is_pointer
                                 : dummy->is_value && !is_aggregate(*dummy);
    const bool needs_descriptor = is_described(*dummy) && !takes_descriptor(*dummy);
    parameters_[dummy] = add_variable(
        needs_descriptor ? ir::Variable{.is_reference = true, .is_optional = dummy->is_optional}
                         : describe(*dummy, !is_own_copy));
  }
  function_.parameters = function_.variables.size();
}

Bindings FunctionBuilder::build(const ProgramUnit& procedure, const Bindings& host) {
  if (const Tree* entry = procedure.body()->find("EntryStmt"))
    throw Unsupported{source.span(*entry), "has a second entry"};
  for (const auto& [symbol, binding] : host)
    bindings_[symbol] = {as_seen_from_inside(binding.address, function_.host)};
  find_constants(*procedure.tree, function_.constants.emplace());
  moves_allocations_ = llvm::any_of(procedure.body()->find_all("Name"),
                                    [](const Tree* name) { return name->text == "move_alloc"; });
  function_.body = scoped(function_.declaration, *procedure.specifications(), [&] {
    bind_parameters(procedure);
    for (const auto& [name, variable] : procedure.tree->variables) {
      if (variable->link_name.empty()) binding_of(*variable);
    }
    const Symbol* result = procedure.tree->symbol ? procedure.tree->symbol->result : nullptr;
    if (result && !is_returned_in_place(*result))
      blocks_.back().cleanups.push_back(collect([&] { give_result(*result); }));
    return with_declare_directives(*this, *procedure.specifications(),
                                   [&] { return flow.block(*procedure.tree); });
  });
  return std::move(bindings_);
}

void FunctionBuilder::give_result(const Symbol& result) {
  const Place data = place(result, function_.span);
  if (!data.axes.empty() || scalar_of(data.type) == Scalar::kOther) return touch(data, Op::kRead);
  emit(ir::make(Op::kReturn,
                ir::load(data.address, scalar_of(data.type), data.type.size).at(data.span)));
}

Node FunctionBuilder::build_initializer(const Symbol& global) {
  blocks_.emplace_back();
  Node code = collect([&] {
    const Place data = place(global, {ir::make(Op::kGlobal).valued(ir::id_of(global.link_name))},
                             source.span(global.declared_at));
    if (global.value) {
      emit(
          ir::store(data.address, ir::constant(*global.value), Scalar::kInteger, global.type.size));
    } else if (global.kind == Kind::kVariable && !is_described(global)) {
      if (global.is_initialized) touch(data, Op::kWrite);
      if (!global.is_initialized) initialize(data);
    }
  });
  return code.operands.empty() ? Node{} : code;
}

Node FunctionBuilder::scoped(const ir::Span& span, const Tree& specifications,
                             llvm::function_ref<Node()> body) {
  find_array_specs(specifications, nullptr, array_specs_);
  blocks_.push_back({span});
  const llvm::SaveAndRestore into(code_, &blocks_.back().entry);
  Node code = body();
  Block done = std::move(blocks_.back());
  blocks_.pop_back();
  done.entry.push_back(std::move(code));
  std::ranges::reverse(done.cleanups);
  return ir::make(Op::kScope, ir::sequence(std::move(done.entry)),
                  ir::sequence(std::move(done.cleanups)));
}

// One variable's bounds may depend on another, which is then declared first.
Binding FunctionBuilder::declare(const Symbol& variable) {
  if (variable.cray_pointer && is_in_device_routine()) return declare_pointee(variable);
  // An associate name that has no binding yet is that of a `select rank`.
  if (variable.is_overlaid || variable.kind == Kind::kAssociate) {
    return {ir::unknown(Scalar::kAddress)
                .because(ir::Reason::kOverlay)
                .at(source.span(variable.declared_at))};
  }
  if (const std::optional<ir::Reason> reason = unit.why_not_followed(variable)) {
    const Node unknown =
        ir::unknown(Scalar::kAddress).because(*reason).at(source.span(variable.declared_at));
    // What is done to the caller's data would go unseen.
    if (parameters_.contains(&variable) && *reason == ir::Reason::kUnread)
      blocks_.front().entry.push_back(ir::make(Op::kEscape, reference_in(parameters_[&variable]))
                                          .because(*reason)
                                          .at(unknown.span));
    return {unknown};
  }
  if (!variable.link_name.empty()) return {unit.global(variable)};
  const llvm::SaveAndRestore into(code_, &blocks_.back().entry);
  const auto parameter = parameters_.find(&variable);
  return parameter == parameters_.end() ? declare_local(variable)
                                        : declare_dummy(variable, parameter->second);
}

std::vector<ir::Axis> FunctionBuilder::declared_axes(const Symbol& array) {
  const auto found = array_specs_.find(&array);
  std::vector<const Tree*> specs;
  if (found != array_specs_.end()) {
    const Tree* outer = found->second->child("AssumedSizeSpec");
    if (!outer) outer = found->second->child("ImpliedShapeSpec");  // as Flang parses a(*)
    for (const Tree& spec : (outer ? outer : found->second)->children) {
      if (spec.kind.ends_with("ShapeSpec") || spec.is("AssumedImpliedSpec")) specs.push_back(&spec);
    }
  }
  std::vector<ir::Axis> axes;
  const std::int64_t size = types.size_of(array.type);
  Node stride = size > 0 ? ir::constant(size) : ir::unknown();
  for (const Tree* spec : specs) {
    const std::vector<const Tree*> bounds = spec->find_all("Expr");
    const bool has_upper = spec->is("ExplicitShapeSpec");
    ir::Axis axis{
        bounds.size() > (has_upper ? 1 : 0) ? let(value(*bounds.front())) : ir::constant(1),
        {},
        stride};
    if (has_upper) {
      axis.extent = let(ir::add(ir::subtract(value(*bounds.back()), axis.lower), ir::constant(1)));
      stride = ir::multiply(stride, axis.extent);
    }
    axes.push_back(std::move(axis));
  }
  // A plain `:` has no tree of its own, and starts at 1.
  axes.resize(array.bounds.size(), {ir::constant(1), ir::unknown(), ir::unknown()});
  return axes;
}

Binding FunctionBuilder::declare_dummy(const Symbol& dummy, std::int64_t parameter) {
  if (!function_.variables[parameter].is_reference) return {ir::local(parameter)};
  Binding binding{reference_in(parameter)};
  if (dummy.shape == Symbol::Shape::kAssumedShape) {
    // The caller has made the descriptor for this call alone.
    for (const auto& [index, axis] : llvm::enumerate(declared_axes(dummy)))
      emit(
          store_word(binding.address, descriptor_size(index) + ir::descriptor::kLower, axis.lower));
  } else if (is_described(dummy) && !takes_descriptor(dummy)) {
    Place data{.address = binding.address, .type = dummy.type, .axes = declared_axes(dummy)};
    binding = {ir::local(add_variable(describe(dummy, false)))};
    emit(ir::make(Op::kDeclare, binding.address, ir::constant(types.storage_size(dummy))));
    associate(binding.address, data);
    blocks_.back().cleanups.push_back(ir::make(Op::kEndLife, binding.address, Node{}));
  } else if (dummy.is_value) {
    const Node original = binding.address;
    const Node bytes = ir::constant(types.storage_size(dummy));
    binding = {ir::local(add_variable(describe(dummy, false)))};
    emit(ir::make(Op::kDeclare, binding.address, bytes));
    emit(ir::make(Op::kCopy, binding.address, original, bytes)
             .valued(types.id_of(dummy))
             .at(source.span(dummy.declared_at)));
  }
  const Place data = place(dummy, binding, source.span(dummy.declared_at));
  if (dummy.intent == Symbol::Intent::kOut && dummy.is_allocatable) {
    deallocate(data, data.span);
  } else if (!dummy.is_dummy && !is_described(dummy)) {
    initialize(data);
  } else if (dummy.intent == Symbol::Intent::kOut && !dummy.is_pointer && !data.is_assumed_size()) {
    finalize(data, data.span);
  }
  return binding;
}

// A device routine has no directive that could capture a Cray pointee, so that is just the data at
// the address which its pointer holds at each use.
Binding FunctionBuilder::declare_pointee(const Symbol& pointee) {
  const llvm::SaveAndRestore into(code_, &blocks_.back().entry);
  Node address = load_word(binding_of(*pointee.cray_pointer).address, 0, Scalar::kAddress)
                     .with(ir::kPerhaps)
                     .at(source.span(pointee.declared_at));
  if (!is_described(pointee)) return {std::move(address)};
  const Node descriptor = ir::local(add_variable(describe(pointee, false)));
  emit(ir::make(Op::kDeclare, descriptor, ir::constant(types.storage_size(pointee))));
  associate(descriptor,
            {.address = ir::constant(0), .type = pointee.type, .axes = declared_axes(pointee)});
  blocks_.back().cleanups.push_back(ir::make(Op::kEndLife, descriptor, Node{}));
  return {descriptor, std::move(address)};
}

Binding FunctionBuilder::declare_local(const Symbol& variable) {
  const ir::Span& scope = blocks_.back().span;
  const ir::Span end{scope.file, scope.end - 1, scope.end, scope.in_macro};
  const bool is_automatic = is_described(variable) && variable.shape == Symbol::Shape::kExplicit;
  Place elements{.type = variable.type};
  if (is_automatic) {
    elements.axes = declared_axes(variable);
    elements.address = ir::local(add_variable({.name = unit.spelling(variable),
                                               .type = types.array_of(variable.type),
                                               .span = source.span(variable.declared_at)}));
    const Node bytes = ir::multiply(product(shape_of(elements)), elements.axes.front().stride);
    emit(ir::make(Op::kDeclare, elements.address, bytes)
             .with(ir::kZeroed, variable.type.derived != nullptr));
  }
  Binding binding{ir::local(add_variable(describe(variable, false)))};
  function_.variables.back().is_unsaved_local = !is_automatic && !variable.has_save_attribute;
  const std::int64_t size = types.storage_size(variable);
  emit(ir::make(Op::kDeclare, binding.address,
                size > 0 ? ir::constant(size) : ir::unknown(Scalar::kOther))
           .with(ir::kZeroed, variable.is_allocatable || variable.type.derived));
  if (is_automatic) associate(binding.address, elements);
  const Place data = place(variable, binding, source.span(variable.declared_at));
  const bool has_data =
      variable.kind == Kind::kVariable && variable.shape == Symbol::Shape::kExplicit;
  if (has_data) initialize(data);
  // What a main program holds lasts until it ends.
  const bool is_finalized = !function_.is_entry || variable.is_in_block;
  Node finalizer = collect([&] {
    if (is_finalized && variable.is_allocatable) deallocate(data, end);
    if (is_finalized && has_data) finalize(data, end);
  });
  // The descriptor outlives the elements, so that a fix can still name them.
  std::vector<Node>& cleanups = blocks_.back().cleanups;
  if (is_automatic) cleanups.push_back(ir::make(Op::kEndLife, binding.address, Node{}));
  cleanups.push_back(ir::make(Op::kEndLife, is_automatic ? elements.address : binding.address,
                              std::move(finalizer))
                         .at(end));
  return binding;
}

void FunctionBuilder::name_selector(const Symbol& name, const Place& selector,
                                    bool associates_variable) {
  const bool has_descriptor = is_described(name);
  const Node storage = ir::local(add_variable(describe(name, !has_descriptor)));
  function_.variables.back().is_associate_name = associates_variable && !has_descriptor;
  emit(ir::make(Op::kDeclare, storage,
                ir::constant(has_descriptor ? types.storage_size(name) : ir::kPointerSize)));
  if (has_descriptor) associate(storage, selector);
  if (!has_descriptor) emit(store_word(storage, 0, selector.address, Scalar::kAddress));
  blocks_.back().cleanups.push_back(ir::make(Op::kEndLife, storage, Node{}));
  innermost_bindings()[&name] = {has_descriptor ? storage : reference_in(storage.value)};
}

}  // namespace ferry::frontend::fortran
