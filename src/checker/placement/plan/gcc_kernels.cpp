// The constants and single values that GCC 12 does not bring to a kernel by itself.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/plan/lookups.h"
#include "checker/summaries/call_graph.h"

namespace ferry::placement {
namespace {

// Null unless the item is a dummy argument, an associate name or a C++ reference.
const ir::Variable* reference_of(const ir::Item& item, const ir::Function& function) {
  if (item.address.op != ir::Op::kLoad || item.address[0].op != ir::Op::kLocal) return nullptr;
  const ir::Variable& variable = function.variables[item.address[0].value];
  return variable.is_reference ? &variable : nullptr;
}

bool is_reduced(const ir::Item& item, const Kernel& kernel) {
  bool found = false;
  summaries::for_each_node(*kernel.code, [&](const ir::Node& node) {
    if (node.op != ir::Op::kDirective) return;
    for (const ir::Item& own : kernel.site.activation->function().directives[node.value].items)
      found |= own.action == ir::Action::kPrivate && own.to_host && own.name == item.name;
  });
  return found;
}

// Left to itself, GCC reads an optional scalar that is absent, and copies a constant complex number
// back into read-only memory.
bool needs_copy_in(const ir::Item& item, const ir::Variable* reference, const Kernel& kernel,
                   const ir::Program& program) {
  const ir::Type::Kind kind = program.type(item.type).kind;
  const bool is_number = kind == ir::Type::Kind::kInteger || kind == ir::Type::Kind::kOther;
  if (!item.implicit || !item.axes.empty() || !is_number) return false;
  if (item.address.op == ir::Op::kGlobal)
    return program.global(item.address.value).is_constant && item.action == ir::Action::kMap &&
           !item.private_to_iteration;
  if (!reference || !reference->is_optional || item.action != ir::Action::kPrivate) return false;
  bool is_set = false;
  summaries::for_each_node(*kernel.code, [&](const ir::Node& node) {
    is_set |=
        node.op == ir::Op::kStore && node[0].op == ir::Op::kLocal && node[0].value == item.variable;
  });
  return !is_set;
}

void allow_for_value(const ir::Item& item, const Kernel& kernel, Plan& plan) {
  const ir::Program& program = plan.usage.flow.pointers.program;
  const ir::Function& function = kernel.site.activation->function();
  const ir::Unit& unit = program.unit(function.unit);
  const ir::Span& span = kernel.directive->span;
  const ir::Variable* reference = reference_of(item, function);
  if (reference && reference->is_associate_name) {
    plan.refusals.insert({span, fmt::format("gfortran cannot give a kernel the associate name "
                                            "'{}'; use the variable itself, or a copy of it",
                                            reference->name)});
  } else if (reference && unit.language == ir::Language::kC && unit.model == ir::Model::kOpenAcc &&
             is_reduced(item, kernel)) {
    plan.refusals.insert(
        {span,
         fmt::format("g++ cannot reduce into the reference '{}'; reduce into a local variable",
                     reference->name)});
  } else if (needs_copy_in(item, reference, kernel, program)) {
    const std::string name = spelling_of(item, unit, program);
    std::vector<std::string>& names = plan.kernels[span].copied_in;
    if (!llvm::is_contained(names, name)) names.push_back(name);
  }
}

// gfortran's OpenACC copies a `parameter` array back into read-only memory, unless it is present. No
// clause can name it.
void map_constants(const Kernel& kernel, Plan& plan, const FitsLine& fits) {
  const ir::Directive& directive = *kernel.directive;
  if (directive.constant_arrays.empty() || directive.model != ir::Model::kOpenAcc) return;
  const std::optional<Site>& site = kernel.step->before;
  if (site && fits(site->position)) {
    plan.kernels[directive.span].maps_constants = site->position;
    return;
  }
  plan.refusals.insert(
      {directive.span, fmt::format("'{}' has to be mapped before this kernel, where no line can go",
                                   directive.constant_arrays.front())});
}

}  // namespace

void allow_for_gcc(const Kernel& kernel, Plan& plan, const FitsLine& fits) {
  map_constants(kernel, plan, fits);
  for (const ir::Item& item : kernel.directive->items) allow_for_value(item, kernel, plan);
}

}  // namespace ferry::placement
