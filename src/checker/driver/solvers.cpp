#include "checker/driver/solvers.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/ir/identifiers.h"
#include "checker/project/branches.h"
#include "checker/summaries/call_graph.h"

namespace ferry::driver {
namespace {

constexpr std::size_t kMostAddedCalls = 16;  // for one main program

bool has_kernel(const ir::Function& function) {
  return llvm::any_of(function.directives, [](const ir::Directive& directive) {
    return directive.construct == ir::Construct::kKernel;
  });
}

bool is_entry_with_kernel(const ir::Function& function) {
  return function.is_entry && has_kernel(function);
}

}  // namespace

Solvers::Solvers(const std::vector<ir::Unit>& units) {
  for (const ir::Unit& unit : units) {
    if (llvm::none_of(unit.functions, has_kernel)) continue;
    for (const ir::Function& function : unit.functions) {
      if (function.body && !function.is_inline && !function.is_entry)
        names_[{unit.model, function.id}] = llvm::StringRef(function.name).lower();
    }
  }
  for (const ir::Unit& unit : units) {
    std::set<Key> called = called_by(unit);
    if (!called.empty() || llvm::any_of(unit.functions, is_entry_with_kernel))
      files_with_solver_.emplace(unit.model, unit.id);
    called_.merge(called);
  }
}

std::set<Solvers::Key> Solvers::called_by(const ir::Unit& unit) const {
  std::set<Key> called;
  for (const ir::Function& function : unit.functions) {
    summaries::for_each_node(function, [&](const ir::Node& node) {
      if (node.op == ir::Op::kFunction && names_.contains({unit.model, node.value}))
        called.emplace(unit.model, node.value);
    });
  }
  return called;
}

// Each variant costs as much as its program, so one that has a solver is run again only for code
// that would go unchecked.
bool Solvers::is_left_out(const Key& solver, ir::Id main_file) const {
  return !called_.contains(solver) || !files_with_solver_.contains({solver.first, main_file});
}

std::vector<project::Flags> Solvers::flags_for_calls(const project::Source& source,
                                                     const ir::Unit& unit,
                                                     const report::Sources& sources) const {
  if (!source.may_try_options ||
      llvm::none_of(unit.functions, std::mem_fn(&ir::Function::is_entry)))
    return {};
  std::set<std::string> wanted;
  for (const auto& [solver, name] : names_) {
    if (solver.first == unit.model && is_left_out(solver, unit.id)) wanted.insert(name);
  }
  const std::string_view text = sources.text(unit.id);
  std::vector<project::Flags> options;
  ir::for_each_name(text, [&](llvm::StringRef name) {
    if (options.size() == kMostAddedCalls || !wanted.contains(name.lower())) return;
    const project::LeftOut place{text, static_cast<std::uint32_t>(name.data() - text.data())};
    for (project::Flags& flags : project::options_for({place}, source.flags)) {
      flags.insert(flags.begin(), source.flags.begin(), source.flags.end());
      if (!llvm::is_contained(options, flags)) options.push_back(std::move(flags));
    }
  });
  return options;
}

bool Solvers::has_new_call(const ir::Unit& variant) const {
  return llvm::any_of(called_by(variant),
                      [&](const Key& solver) { return is_left_out(solver, variant.id); });
}

}  // namespace ferry::driver
