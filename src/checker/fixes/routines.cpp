// Fixes that build a function or global for the device. A directive on one function alone would
// break the build if that function needs more, so a fix takes in all that it calls and uses.
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "checker/fixes/fixes.h"
#include "checker/summaries/call_graph.h"

namespace ferry::fixes {
namespace {

using ir::Function;

// A sequential routine can hold no parallelism, and no directive of the other model.
bool has_unfit_directive(const Evidence& evidence, const Function& function, ir::Model model) {
  static const llvm::Regex openmp(R"((pragma[[:blank:]]+|Pragma\("|^[[:blank:]]*[!c*]\$)omp)",
                                  llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  static const llvm::Regex parallel_loop("acc[[:blank:]]+loop.*(gang|worker|vector)",
                                         llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  const llvm::StringRef text = evidence.sources.text(function.declaration);
  const auto moves_data = [](const ir::Directive& directive) {
    return directive.construct != ir::Construct::kRegion ||
           llvm::any_of(directive.items,
                        [](const ir::Item& item) { return item.action != ir::Action::kPrivate; });
  };
  return llvm::any_of(function.directives, moves_data) ||
         (model == ir::Model::kOpenAcc && (openmp.match(text) || parallel_loop.match(text)));
}

struct Needs {
  llvm::SetVector<const Function*> functions;
  std::set<ir::Id> globals;
};

// Nothing, if no device can run the function.
std::optional<Needs> needs_of(const Evidence& evidence, const Function& root, ir::Model model) {
  const ir::Program& program = evidence.trace.program;
  Needs needs;
  needs.functions.insert(program.function(root.id));
  bool is_fit = true;
  for (std::size_t index = 0; index < needs.functions.size() && is_fit; ++index) {
    const Function& function = *needs.functions[index];
    is_fit =
        function.body && (function.on_device || !has_unfit_directive(evidence, function, model));
    summaries::for_each_node(function, [&](const ir::Node& node) {
      if (node.op == ir::Op::kGlobal) {
        const ir::Global& global = program.global(node.value);
        if (global.on_device || global.is_linked) return;
        is_fit &= global.is_defined;
        needs.globals.insert(global.id);
      }
      const Function* callee =
          node.op == ir::Op::kFunction ? program.function(node.value) : nullptr;
      if (!callee || callee->origin == Function::Origin::kLibrary ||
          (callee->on_device && !callee->body))
        return;
      is_fit &= callee->origin == Function::Origin::kProgram;
      needs.functions.insert(callee);
    });
  }
  return is_fit ? std::optional(needs) : std::nullopt;
}

}  // namespace

// Each file that declares it has to say so.
std::optional<report::Fix> declare_for_device(const Evidence& evidence, const NotOnDevice& event) {
  const ir::Model model = event.kernel->directive->model;
  const std::optional<Needs> needs = needs_of(evidence, *event.function, model);
  if (!needs) return std::nullopt;
  const ir::Program& program = evidence.trace.program;
  Rewriter rewriter = evidence.rewriter();
  for (const ir::Unit* unit : program.units()) {
    for (const ir::Global& global : unit->globals) {
      if (needs->globals.contains(global.id)) rewriter.put_on_device(model, global);
    }
    for (const Function& function : unit->functions) {
      const bool needs_directive = (function.id == event.function->id && !event.global) ||
                                   (model == ir::Model::kOpenAcc && function.takes_directive);
      if (needs_directive && !function.on_device &&
          needs->functions.contains(program.function(function.id)))
        rewriter.put_on_device(model, function);
    }
  }
  // A global's device copy needs updates, which the program may rather do without.
  return rewriter.finish(needs->globals.empty());
}

}  // namespace ferry::fixes
