// Fixes that build a function or global for the device.
#include "checker/fixes/fixes.h"

namespace ferry::fixes {

// Each file that declares it has to say so.
std::optional<report::Fix> declare_for_device(const Evidence& evidence, const NotOnDevice& event) {
  const ir::Model model = event.kernel->directive->model;
  Rewriter rewriter = evidence.rewriter();
  for (const ir::Unit* unit : evidence.trace.program.units()) {
    for (const ir::Global& global : unit->globals) {
      if (event.global && global.id == event.global->id) rewriter.put_on_device(model, global);
    }
    for (const ir::Function& function : unit->functions) {
      const bool needs_directive =
          !event.global || (model == ir::Model::kOpenAcc && function.takes_directive);
      if (function.id == event.function->id && !function.on_device && needs_directive)
        rewriter.put_on_device(model, function);
    }
  }
  return rewriter.finish(!event.global);
}

}  // namespace ferry::fixes
