#include "checker/placement/plan/lookups.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace ferry::placement {
namespace {

bool is_openacc(const Captured& variable) {
  return variable.kernel().directive->model == ir::Model::kOpenAcc;
}

// `holder` is the descriptor of an allocatable or a pointer.
bool takes_no_create(const Captured& variable) {
  return is_openacc(variable) && !variable.capture().item->holder;
}

// The host cannot run a kernel that has device addresses.
bool takes_guard(const ir::Directive& kernel) {
  return !kernel.condition && !kernel.span.in_macro &&
         llvm::none_of(kernel.items,
                       [](const ir::Item& item) { return item.action == ir::Action::kTrusted; });
}

std::string first_element_of(const ir::Item& array) {
  std::vector<std::string> subscripts;
  for (std::size_t axis = 1; axis <= array.axes.size(); ++axis)
    subscripts.push_back(fmt::format("lbound({}, {})", array.name, axis));
  return fmt::format("{}({})", array.name, fmt::join(subscripts, ", "));
}

}  // namespace

bool is_for_gfortran(const Captured& variable, const Usage& usage) {
  const ir::Unit& unit =
      usage.flow.pointers.program.unit(variable.kernel().site.activation->function().unit);
  return unit.language != ir::Language::kC && unit.may_be_built_by(ir::Compiler::kGcc);
}

bool may_overshoot(const Captured& variable, const Usage& usage) {
  return is_for_gfortran(variable, usage) &&
         llvm::any_of(llvm::make_second_range(variable.launches),
                      std::mem_fn(&Kernel::Capture::may_overshoot));
}

Lookups::Lookups(const std::vector<Captured>& variables, const Usage& usage,
                 const report::Sources& sources)
    : usage_(usage) {
  for (const Captured& variable : variables) {
    if (!is_for_gfortran(variable, usage) || !takes_guard(*variable.kernel().directive)) return;
    if (takes_no_create(variable) || !may_be_empty(variable) || !is_idle_without(variable) ||
        !Names(usage, sources, variable.kernel().site).can_test_shapes())
      continue;
    guard_.add(test_of_shape(variable.name()), true);
    for (const auto& [kernel, capture] : variable.launches)
      llvm::append_range(tested_[kernel], capture->extents);
  }
}

bool Lookups::may_be_empty(const Captured& variable) const {
  return llvm::any_of(variable.launches, [&](const auto& launch) {
    Signs signs(usage_.flow.symbols, launch.first->site.state);
    if (const auto tested = tested_.find(launch.first); tested != tested_.end()) {
      for (const Polynomial& extent : tested->second) signs.assume_positive(extent);
    }
    return !llvm::all_of(launch.second->extents,
                         [&](const Polynomial& extent) { return signs.is_positive(extent); });
  });
}

// The host's copy is current for data that no kernel changes.
bool Lookups::is_idle_without(const Captured& variable) const {
  return !variable.is_aliased && llvm::all_of(variable.launches, [&](const auto& launch) {
    const Targets& used = launch.second->used_without_it;
    return launch.first->directive->asynchronous
               ? used.empty()
               : !usage_.device_touches(&Facts::device_writes, used, kFar);
  });
}

// The first element of an array with gaps is enough to find it by.
bool Lookups::add(const Captured& variable, KernelPlan& clauses) const {
  if (may_overshoot(variable, usage_)) {
    clauses.looked_up.push_back(first_element_of(*variable.capture().item));
    return true;
  }
  if (!is_for_gfortran(variable, usage_) || !may_be_empty(variable)) return false;
  if (takes_no_create(variable)) clauses.looked_up.push_back(variable.name());
  return true;
}

}  // namespace ferry::placement
