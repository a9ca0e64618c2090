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

// An optional argument that is left out has no shape or bounds to ask for.
bool may_be_absent(const Captured& variable, const Usage& usage) {
  return llvm::any_of(llvm::make_second_range(variable.launches), [&](const auto* capture) {
    return usage.flow.symbols.targets_of(capture->address).empty();
  });
}

// An assumed-size array is captured as a pointer, so only its descriptor has its axes.
std::size_t rank_of(const Captured& variable, const ir::Program& program) {
  for (const ir::Variable& own : variable.kernel().site.activation->function().variables) {
    if (own.is_assumed_size && llvm::StringRef(own.name).equals_insensitive(variable.name()))
      return (program.type(own.type).size - ir::descriptor::kAxes) / ir::descriptor::kAxisSize;
  }
  return variable.capture().item->axes.size();
}

std::string first_element_of(const Captured& array, const ir::Program& program) {
  std::vector<std::string> subscripts;
  const std::size_t rank = rank_of(array, program);
  for (std::size_t axis = 1; axis <= rank; ++axis)
    subscripts.push_back(fmt::format("lbound({}, {})", array.name(), axis));
  return fmt::format("{}({})", array.name(), fmt::join(subscripts, ", "));
}

}  // namespace

std::string spelling_of(const ir::Item& item, const ir::Unit& unit, const ir::Program& program) {
  const bool is_global = item.implicit && item.address.op == ir::Op::kGlobal;
  return is_global && unit.language == ir::Language::kC
             ? program.global(item.address.value).variable.name
             : item.name;
}

bool is_for_gfortran(const Captured& variable, const Usage& usage) {
  const ir::Unit& unit =
      usage.flow.pointers.program.unit(variable.kernel().site.activation->function().unit);
  return unit.language != ir::Language::kC && unit.may_be_built_by(ir::Compiler::kGcc);
}

bool is_declared_as(const Captured& variable, bool ir::Variable::* property) {
  return llvm::any_of(
      variable.kernel().site.activation->function().variables, [&](const ir::Variable& own) {
        return own.*property && llvm::StringRef(own.name).equals_insensitive(variable.name());
      });
}

bool has_launch(const Captured& variable, bool Kernel::Capture::* property) {
  return llvm::any_of(llvm::make_second_range(variable.launches), std::mem_fn(property));
}

bool may_overshoot(const Captured& variable, const Usage& usage) {
  return is_for_gfortran(variable, usage) && has_launch(variable, &Kernel::Capture::may_overshoot);
}

Lookups::Lookups(const std::vector<Captured>& variables, const Usage& usage,
                 const report::Sources& sources)
    : usage_(usage) {
  for (const Captured& variable : variables) {
    if (!is_for_gfortran(variable, usage) || !takes_guard(*variable.kernel().directive)) return;
    if (takes_no_create(variable) || !may_be_empty(variable) || may_be_absent(variable, usage) ||
        !is_idle_without(variable) ||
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
  // No clause can name an assumed-size array whole.
  if (is_declared_as(variable, &ir::Variable::is_assumed_size) ||
      (may_overshoot(variable, usage_) && !may_be_absent(variable, usage_))) {
    clauses.looked_up.push_back(first_element_of(variable, usage_.flow.pointers.program));
    return true;
  }
  if (!is_for_gfortran(variable, usage_) || !may_be_empty(variable)) return false;
  if (takes_no_create(variable)) clauses.looked_up.push_back(variable.name());
  return true;
}

}  // namespace ferry::placement
