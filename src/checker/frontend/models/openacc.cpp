#include "checker/frontend/models/openacc.h"

#include <llvm/ADT/StringSwitch.h>

namespace ferry::frontend::openacc {

using ir::Action;
using ir::Item;

ir::Directive blank(const Outline& outline, ir::Construct construct) {
  return {.construct = construct,
          .model = ir::Model::kOpenAcc,
          .span = outline.span,
          .extent = outline.extent};
}

std::optional<Item> data_clause(const Outline& outline, llvm::StringRef clause) {
  if (clause == "self" && outline.name != "update") return std::nullopt;
  if (!clause.consume_front("presentor") && (clause.starts_with("pcopy") || clause == "pcreate"))
    clause = clause.drop_front();
  std::optional<Item> meaning =
      llvm::StringSwitch<std::optional<Item>>(clause)
          .Case("copy", Item{.to_device = true, .to_host = true})
          .Case("copyin", Item{.to_device = true})
          .Case("copyout", Item{.to_host = true})
          .Cases({"create", "delete", "deviceresident"}, Item{})
          .Case("present", Item{.must_be_present = true})
          .Case("nocreate", Item{.only_if_present = true})
          .Cases({"attach", "detach"}, Item{.action = Action::kAttach})
          .Case("device",
                Item{.action = Action::kUpdate, .to_device = true, .must_be_present = true})
          .Cases({"host", "self"},
                 Item{.action = Action::kUpdate, .to_host = true, .must_be_present = true})
          .Default(std::nullopt);
  if (!meaning) return std::nullopt;
  meaning->finalize = outline.has("finalize");
  meaning->only_if_present |= outline.has("ifpresent");
  meaning->must_be_present &= !outline.has("ifpresent");
  return meaning;
}

Item use_device(const Outline& outline) {
  return {.action = Action::kLookUp, .must_be_present = !outline.has("ifpresent")};
}

void require(ir::Directive& directive, ir::Node condition) {
  if (directive.condition)
    condition = ir::make(ir::Op::kAnd, std::move(directive.condition), std::move(condition));
  directive.condition = std::move(condition);
}

bool is_parallel(const Outline& loop, const Nesting& around) {
  if (!around.kernel || loop.has("seq") || loop.has("auto")) return false;
  // Without a level, the compiler may run an inner loop in order.
  const bool is_outermost = around.depth_in_kernel <= (around.kernel->span == loop.span ? 2U : 3U);
  if (!is_outermost && !loop.has("gang") && !spawns_threads(loop)) return false;
  return around.kernel_shares_loops || loop.has("independent");
}

bool spawns_threads(const Outline& loop) {
  return loop.has("worker") || loop.has("vector");
}

}  // namespace ferry::frontend::openacc
