#include "checker/frontend/models/openmp.h"

namespace ferry::frontend::openmp {
namespace {

bool starts_team(const Outline& outline) {
  return outline.is_any({"parallel", "teams"});
}

bool ends_in_barrier(const Outline& outline) {
  if (starts_team(outline) || outline.is_any({"barrier", "taskgroup", "taskloop"})) return true;
  return outline.is_any({"do", "for", "scope", "sections", "single", "workshare"}) &&
         !outline.has("nowait");
}

}  // namespace

ir::Directive blank(const Outline& outline, ir::Construct construct) {
  return {.construct = construct,
          .model = ir::Model::kOpenMp,
          .one_count = true,
          .span = outline.span,
          .extent = outline.extent};
}

Implicit by_default(llvm::StringRef behaviour, bool is_aggregate) {
  if (behaviour == "firstprivate")
    return {true, {.action = ir::Action::kPrivate, .to_device = true, .was_asked_for = true}};
  if (behaviour == "present") return {false, {.must_be_present = true}};
  if (!llvm::is_contained({"alloc", "to", "from", "tofrom"}, behaviour)) {
    if (!is_aggregate)
      return {true, {.action = ir::Action::kPrivate, .to_device = true, .looks_up = true}};
    behaviour = "tofrom";
  }
  return {false,
          {.to_device = behaviour.starts_with("to"),
           .to_host = behaviour.ends_with("from"),
           .keeps_attached = true}};
}

void describe_team(OpenDirectiveBase& open, const Outline& outline) {
  open.loops_are_parallel = starts_team(outline);
  open.is_league = outline.name.ends_with("teams");
}

bool shares_out_loop(const Outline& outline, const Nesting& around) {
  if (outline.is_any({"distribute"})) return true;
  return outline.is_any({"do", "for", "loop"}) && around.has_team;
}

bool spawns_threads(const Outline& outline, const Nesting& around) {
  // A `loop` directly in `teams` is shared out among the threads of each team as well.
  return starts_team(outline) || (outline.name == "loop" && around.is_in_league);
}

ir::Node synchronized(const Outline& outline, const Nesting& around, ir::Directive dependences,
                      ir::Node body, llvm::function_ref<ir::Node(ir::Directive)> add_directive) {
  if (body && outline.is_any({"atomic", "critical", "ordered"}))
    body = ir::make(ir::Op::kExclusive, std::move(body));
  const bool depends = !dependences.awaited.empty();
  std::vector<ir::Node> code;
  if (!around.kernel && depends) code.push_back(add_directive(std::move(dependences)));
  if (body) code.push_back(std::move(body));
  if (!around.kernel && (ends_in_barrier(outline) || (outline.name == "taskwait" && !depends))) {
    ir::Directive barrier = blank(outline, ir::Construct::kWait);
    barrier.awaits_all = true;
    code.push_back(add_directive(std::move(barrier)));
  }
  return ir::sequence(std::move(code));
}

}  // namespace ferry::frontend::openmp
