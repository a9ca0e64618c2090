#include "checker/frontend/models/openacc.h"

#include <llvm/ADT/StringSwitch.h>

namespace ferry::frontend::openacc {
namespace {

using ir::Action;
using ir::Construct;
using ir::Item;
using ir::Node;
using ir::Op;

Item own_copy() {
  return {.action = Action::kPrivate,
          .to_device = true,
          .looks_up = true,
          .private_to_iteration = true};
}

ir::Directive blank(const Outline& outline, Construct construct) {
  return {.construct = construct,
          .model = ir::Model::kOpenAcc,
          .span = outline.span,
          .extent = outline.extent};
}

// Adds to the condition under which the directive uses the device.
void require(ir::Directive& directive, Node condition) {
  if (directive.condition)
    condition = ir::make(Op::kAnd, std::move(directive.condition), std::move(condition));
  directive.condition = std::move(condition);
}

void read_queues_and_condition(Syntax& syntax, ir::Directive& directive) {
  for (const ClauseOutline& clause : syntax.outline.clauses) {
    const bool asks_for_host = clause.name == "self" && syntax.outline.name != "update";
    if (!asks_for_host && !llvm::is_contained({"async", "wait", "if"}, clause.name)) continue;
    std::vector<Node> values = syntax.values(clause);
    if (clause.name == "async") {
      directive.asynchronous = true;
      directive.queues.push_back(values.empty() ? default_queue(syntax) : values.front());
    } else if (clause.name == "wait") {
      directive.awaits_all |= values.empty();
      llvm::append_range(directive.awaited, values);
    } else if (asks_for_host) {
      require(directive, values.empty() ? ir::constant(0) : ir::make(Op::kNot, values.front()));
    } else {
      require(directive, values.front());
    }
  }
}

OpenDirectiveBase& begin(Syntax& syntax, Construct construct) {
  const Outline& outline = syntax.outline;
  ir::Directive directive = blank(outline, construct);
  read_queues_and_condition(syntax, directive);
  for (const ClauseOutline& clause : outline.clauses) {
    if (std::optional<Item> meaning = data_clause(outline, clause))
      syntax.add_data(clause, std::move(*meaning), directive);
  }
  syntax.substitute_all("usedevice",
                        {.action = Action::kLookUp, .must_be_present = !outline.has("ifpresent")});
  if (construct == Construct::kKernel) {
    syntax.substitute_all("deviceptr", {.action = Action::kTrusted});
    syntax.substitute_all("firstprivate", own_copy());
    syntax.add_results(directive);
  }
  OpenDirectiveBase& open = syntax.open(std::move(directive));
  for (const ClauseOutline& clause : outline.clauses) {
    if (clause.name == "deviceptr") syntax.note_trusted(clause);
    if (clause.name != "attach" && data_clause(outline, clause)) syntax.note_mapped(clause);
  }
  return open;
}

Node standalone(Syntax& syntax, Construct construct) {
  begin(syntax, construct);
  return syntax.close({});
}

bool names_host(const Outline& outline) {
  return outline.says("devicetype", "host") || outline.says("devicetype", "multicore");
}

Node shut_down(Syntax& syntax) {
  ir::Directive directive = blank(syntax.outline, Construct::kWait);
  read_queues_and_condition(syntax, directive);
  directive.shuts_down = directive.awaits_all = !names_host(syntax.outline);
  return syntax.add(std::move(directive));
}

Node set(Syntax& syntax) {
  ir::Directive directive = blank(syntax.outline, Construct::kWait);
  read_queues_and_condition(syntax, directive);
  for (const ClauseOutline& device : syntax.outline.all("devicenum"))
    directive.device = syntax.values(device).front();
  if (syntax.outline.has("devicetype"))
    directive.selects_host = ir::constant(names_host(syntax.outline) ? 1 : 0);
  Node chosen;
  for (const ClauseOutline& queue : syntax.outline.all("defaultasync"))
    chosen = set_default_queue(syntax, syntax.values(queue).front());
  return ir::then(syntax.add(std::move(directive)), std::move(chosen));
}

bool spawns_threads(const Outline& loop) {
  return loop.has("worker") || loop.has("vector");
}

// Whether the iterations of a loop directive run at the same time. Its own region is open.
bool is_parallel(const Outline& loop, const Nesting& around) {
  if (!around.kernel || loop.has("seq") || loop.has("auto")) return false;
  // Without a level, the compiler may run an inner loop in order.
  const bool is_outermost = around.depth_in_kernel <= (around.kernel->span == loop.span ? 2U : 3U);
  if (!is_outermost && !loop.has("gang") && !spawns_threads(loop)) return false;
  return around.kernel_shares_loops || loop.has("independent");
}

// The body of a compute construct or a loop.
Node with_privates(Syntax& syntax) {
  const Outline& outline = syntax.outline;
  const std::uint64_t loops = outline.is_any({"loop"}) ? syntax.loop_depth() : 0;
  for (const ClauseOutline& clause : outline.all("reduction")) syntax.substitute_reductions(clause);
  syntax.substitute_all("private", {.action = Action::kPrivate});
  syntax.substitute_counters(loops);
  ir::Directive directive = blank(outline, Construct::kRegion);
  directive.takes_firstprivate = outline.is_any({"parallel", "serial"});
  syntax.open(std::move(directive));
  Node code = syntax.body();
  if (is_parallel(outline, syntax.nesting())) mark_parallel(code, loops);
  code = syntax.close(std::move(code));
  return spawns_threads(outline) ? ir::make(Op::kThreads, std::move(code)) : code;
}

Implicit implicit(const Outline& kernel, const Capture& variable) {
  if (variable.is_trusted) return {true, {.action = Action::kTrusted}};
  const bool wants_present = kernel.says("default", "present");
  const bool is_scalar = !variable.is_aggregate;
  // Compilers pass by value what a queued kernel only reads, though the specification says `copy`.
  const bool is_copied =
      variable.is_mapped || variable.is_result ||
      (kernel.is_any({"kernels"}) && !(kernel.has("async") && variable.is_only_read));
  if (variable.is_address || (is_scalar && !is_copied)) {
    Item copy = own_copy();
    copy.must_be_present = wants_present && variable.is_address;
    return {true, std::move(copy)};
  }
  if (wants_present && !is_scalar && !variable.is_result) return {false, {.must_be_present = true}};
  return {false,
          {.to_device = true, .to_host = !variable.is_constant, .private_to_iteration = is_scalar}};
}

Node compute(Syntax& syntax) {
  begin(syntax, Construct::kKernel).loops_are_parallel = syntax.outline.is_any({"parallel"});
  syntax.capture_by([&](const Capture& variable) { return implicit(syntax.outline, variable); });
  return syntax.close(with_privates(syntax));
}

}  // namespace

Node lower(Syntax& syntax) {
  const std::string& name = syntax.outline.name;
  if (syntax.outline.is_any({"parallel", "serial", "kernels"})) return compute(syntax);
  if (name == "loop") return with_privates(syntax);
  if (name == "data" || name == "host data")
    return lower_region(syntax, [&] { return syntax.body(); });
  if (name == "enter data") return standalone(syntax, Construct::kEnter);
  if (name == "exit data") return standalone(syntax, Construct::kExit);
  if (name == "update") return standalone(syntax, Construct::kUpdate);
  if (name == "wait") return standalone(syntax, Construct::kWait);
  if (name == "set") return set(syntax);
  if (name == "shutdown") return shut_down(syntax);
  return name == "atomic" ? ir::make(Op::kExclusive, syntax.body()) : Node{};
}

Node lower_region(Syntax& syntax, llvm::function_ref<Node()> body) {
  begin(syntax, Construct::kRegion);
  return syntax.close(body());
}

std::optional<Item> data_clause(const Outline& outline, const ClauseOutline& clause) {
  llvm::StringRef name = clause.name;
  if (name == "self" && outline.name != "update") return std::nullopt;
  if (!name.consume_front("presentor") && (name.starts_with("pcopy") || name == "pcreate"))
    name = name.drop_front();
  std::optional<Item> meaning =
      llvm::StringSwitch<std::optional<Item>>(name)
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
  meaning->always = clause.says("always");
  meaning->zeroed = clause.says("zero");
  meaning->finalize = outline.has("finalize");
  meaning->only_if_present |= outline.has("ifpresent");
  meaning->must_be_present &= !outline.has("ifpresent");
  return meaning;
}

}  // namespace ferry::frontend::openacc
