// `do concurrent`. Where the build offloads it, it is a kernel that names no data of its own.
#include "checker/frontend/flang/clause_items.h"
#include "checker/frontend/flang/directives.h"

namespace ferry::frontend::fortran {
namespace {

using ir::Action;
using ir::Node;

Implicit implicit(const Symbol& variable, bool is_reduced) {
  if (!is_aggregate(variable) && !is_reduced)
    return {true,
            {.action = Action::kPrivate,
             .to_device = true,
             .was_asked_for = true,
             .private_to_iteration = true}};
  return {false,
          {.to_device = true,
           .to_host = variable.intent != Symbol::Intent::kIn || variable.is_pointer,
           .keeps_attached = true}};
}

}  // namespace

Node lower_concurrent(FunctionBuilder& builder, const Tree& control, const Tree& loop,
                      llvm::function_ref<void()> lower_loops) {
  // No clause can be added to the statement, so it counts as a call.
  ir::Directive directive{.model = builder.unit.unit.model,
                          .is_call = true,
                          .span = builder.source.span(loop[0]),
                          .extent = builder.source.span(loop)};
  const bool is_kernel = builder.unit.offloads_concurrent_loops && !builder.is_in_kernel() &&
                         !builder.is_in_device_routine();
  if (is_kernel) {
    std::set<const Symbol*> reduced;
    for (const Tree* reduction : control.all("LocalitySpec::Reduce")) {
      for (const Tree* name : reduction->all("Name")) reduced.insert(name->symbol);
    }
    OpenDirective& kernel = builder.open_directive(directive);
    kernel.directive.construct = ir::Construct::kKernel;
    kernel.implicit = [reduced](const Symbol& variable) {
      return implicit(variable, reduced.contains(&variable));
    };
  }
  Substitutes substitutes(builder);
  bool has_locals = false;
  for (const Tree& locality : control.children) {
    const bool is_initialized = locality.is("LocalitySpec::LocalInit");
    if (!is_initialized && !locality.is("LocalitySpec::Local")) continue;
    has_locals = true;
    for (const Tree& name : locality.children) {
      substitutes.add(
          {name.symbol, &name, builder.source.span(name)},
          {.action = Action::kPrivate, .to_device = is_initialized, .private_to_iteration = true});
    }
  }
  if (has_locals) substitutes.move_into(builder.open_directive(directive));
  Node code = builder.collect(lower_loops);
  if (has_locals) code = builder.close_directive(std::move(code));
  return is_kernel ? builder.close_directive(std::move(code)) : code;
}

}  // namespace ferry::frontend::fortran
