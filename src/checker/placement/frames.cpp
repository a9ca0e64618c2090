#include "checker/placement/frames.h"

#include <set>

#include "checker/placement/reach.h"

namespace ferry::placement {

std::vector<const ir::Variable*> frame_of(const ir::Function& host, const ir::Program& program) {
  const ir::Unit& unit = program.unit(host.unit);
  if (!has_kernels(&host) || unit.language == ir::Language::kC ||
      !unit.may_be_built_by(ir::Compiler::kGcc))
    return {};
  std::set<std::int64_t> shared;
  for (const ir::Function& contained : unit.functions) {
    if (contained.host != host.id) continue;
    summaries::for_each_node(contained, [&](const ir::Node& node) {
      if (node.op == ir::Op::kOuter && node[0].value == host.id) shared.insert(node.value);
    });
  }
  std::vector<const ir::Variable*> frame;
  for (const std::int64_t number : shared) {
    if (host.variables[number].is_unsaved_local) frame.push_back(&host.variables[number]);
  }
  return frame;
}

}  // namespace ferry::placement
