#include "checker/frontend/models/openmp.h"

namespace ferry::frontend::openmp {
namespace {

using ir::Action;
using ir::Construct;
using ir::Item;
using ir::Node;
using ir::Op;
using llvm::StringRef;

ir::Directive blank(const Outline& outline, Construct construct) {
  return {.construct = construct,
          .model = ir::Model::kOpenMp,
          .one_count = true,
          .span = outline.span,
          .extent = outline.extent};
}

// Tasks that depend on the same variable are ordered, so each variable serves as a queue.
void read_dependences(Syntax& syntax, ir::Directive& directive) {
  for (const ClauseOutline& clause : syntax.outline.all("depend")) {
    if (clause.words.size() == 1 && llvm::is_contained({"in", "out", "inout"}, clause.words[0])) {
      llvm::append_range(directive.awaited, syntax.values(clause));
    } else {
      directive.awaited.push_back(ir::unknown(ir::Scalar::kAddress));
      directive.awaits_all = true;
    }
  }
  for (const ClauseOutline& nowait : syntax.outline.all("nowait"))
    directive.asynchronous =
        directive.construct != Construct::kWait && syntax.values(nowait).empty();
  if (directive.asynchronous) directive.queues = directive.awaited;
}

void read_condition(Syntax& syntax, ir::Directive& directive) {
  for (const ClauseOutline& clause : syntax.outline.all("if")) {
    if (clause.words.empty() || clause.words.front().starts_with("target"))
      directive.condition = syntax.values(clause).back();
  }
  for (const ClauseOutline& device : syntax.outline.all("device")) {
    directive.device = syntax.values(device).back();
    if (device.says("host")) directive.condition = ir::constant(0);
  }
}

void begin(Syntax& syntax, Construct construct) {
  const Outline& outline = syntax.outline;
  ir::Directive directive = blank(outline, construct);
  read_dependences(syntax, directive);
  read_condition(syntax, directive);
  for (const ClauseOutline& clause : outline.clauses) {
    if (!llvm::is_contained({"map", "to", "from"}, clause.name)) continue;
    Item meaning = data_clause(clause);
    meaning.to_device &= construct != Construct::kExit;
    meaning.to_host &= construct != Construct::kEnter;
    syntax.add_data(clause, std::move(meaning), directive);
  }
  for (const char* name : {"usedeviceptr", "usedeviceaddr", "hasdeviceaddr"})
    syntax.substitute_all(name, {.action = Action::kLookUp});
  syntax.substitute_all("isdeviceptr", {.action = Action::kTrusted});
  if (construct == Construct::kKernel && !outline.has("lastprivate")) {
    syntax.substitute_all("firstprivate",
                          {.action = Action::kPrivate, .to_device = true, .looks_up = true});
  }
  if (construct == Construct::kKernel) syntax.add_results(directive);
  syntax.open(std::move(directive));
  for (const ClauseOutline& clause : outline.all("map")) syntax.note_mapped(clause);
}

Node standalone(Syntax& syntax, Construct construct) {
  begin(syntax, construct);
  return syntax.close({});
}

bool starts_team(const Outline& outline) {
  return outline.is_any({"parallel", "teams"});
}

// Whether it gives the iterations of its loop to different threads. Its own region is open.
bool shares_out_loop(Syntax& syntax) {
  const Outline& outline = syntax.outline;
  for (const ClauseOutline& threads : outline.all("numthreads")) {
    if (syntax.constant(threads) == 1) return false;
  }
  return outline.is_any({"distribute"}) ||
         (outline.is_any({"do", "for", "loop"}) && syntax.nesting().has_team);
}

// A `loop` directly in `teams` is shared out among the threads of each team as well.
bool spawns_threads(const Outline& outline, const Nesting& around) {
  return starts_team(outline) || (outline.name == "loop" && around.is_in_league);
}

void substitute_privates(Syntax& syntax) {
  const Outline& outline = syntax.outline;
  for (const ClauseOutline& clause : outline.all("reduction")) syntax.substitute_reductions(clause);
  syntax.substitute_all("private", {.action = Action::kPrivate});
  if (outline.name != "target") {
    syntax.substitute_all(
        "lastprivate",
        {.action = Action::kPrivate, .to_device = outline.has("firstprivate"), .to_host = true});
    syntax.substitute_all("linear",
                          {.action = Action::kPrivate, .to_device = true, .to_host = true});
    syntax.substitute_all("firstprivate", {.action = Action::kPrivate, .to_device = true});
  }
  syntax.substitute_counters(syntax.loop_depth());
  const bool copies_all = outline.says("default", "firstprivate");
  if (!copies_all && !outline.says("default", "private")) return;
  syntax.substitute_unlisted({.action = Action::kPrivate,
                              .to_device = copies_all,
                              .implicit = true,
                              .was_asked_for = true});
}

Node with_privates(Syntax& syntax) {
  const Outline& outline = syntax.outline;
  substitute_privates(syntax);
  OpenDirectiveBase& open = syntax.open(blank(outline, Construct::kRegion));
  open.loops_are_parallel = starts_team(outline);
  open.is_league = outline.name.ends_with("teams");
  open.directive.takes_firstprivate = outline.name != "loop" && outline.name != "simd";
  Node code = syntax.body();
  if (shares_out_loop(syntax)) mark_parallel(code, syntax.loop_depth());
  code = syntax.close(std::move(code));
  return spawns_threads(outline, syntax.nesting()) ? ir::make(Op::kThreads, std::move(code)) : code;
}

// The words of a `defaultmap` are a behaviour, and perhaps a category.
StringRef behaviour_for(const Outline& kernel, const Capture& variable) {
  if ((variable.is_result && !variable.is_address) || variable.is_linked) return "tofrom";
  StringRef behaviour;
  for (const ClauseOutline& clause : kernel.all("defaultmap")) {
    const bool applies =
        clause.words.size() == 1 || clause.says("all") || clause.says(variable.category);
    if (applies && !variable.category.empty()) behaviour = clause.words.front();
  }
  return behaviour;
}

Implicit implicit(const Outline& kernel, const Capture& variable) {
  StringRef behaviour = behaviour_for(kernel, variable);
  if (behaviour == "firstprivate")
    return {true, {.action = Action::kPrivate, .to_device = true, .was_asked_for = true}};
  if (behaviour == "present") return {false, {.must_be_present = true}};
  if (!llvm::is_contained({"alloc", "to", "from", "tofrom"}, behaviour)) {
    if (!variable.is_aggregate)
      return {true, {.action = Action::kPrivate, .to_device = true, .looks_up = true}};
    behaviour = "tofrom";
  }
  return {false,
          {.to_device = behaviour.starts_with("to"),
           .to_host = behaviour.ends_with("from") && !variable.is_constant,
           .keeps_attached = true}};
}

Node target(Syntax& syntax) {
  begin(syntax, Construct::kKernel);
  syntax.capture_by([&](const Capture& variable) { return implicit(syntax.outline, variable); });
  return syntax.close(with_privates(syntax));
}

bool ends_in_barrier(const Outline& outline) {
  if (starts_team(outline) || outline.is_any({"barrier", "taskgroup", "taskloop"})) return true;
  return outline.is_any({"do", "for", "scope", "sections", "single", "workshare"}) &&
         !outline.has("nowait");
}

// On the host it waits for the tasks that it depends on, and may end in a barrier.
Node on_either_side(Syntax& syntax) {
  const Outline& outline = syntax.outline;
  ir::Directive dependences = blank(outline, Construct::kWait);
  read_dependences(syntax, dependences);
  Node body = syntax.has_body() ? with_privates(syntax) : Node{};
  if (body && outline.is_any({"atomic", "critical", "ordered"}))
    body = ir::make(Op::kExclusive, std::move(body));
  const bool is_on_host = !syntax.nesting().kernel;
  const bool depends = !dependences.awaited.empty();
  std::vector<Node> code;
  if (is_on_host && depends) code.push_back(syntax.add(std::move(dependences)));
  if (body) code.push_back(std::move(body));
  if (is_on_host && (ends_in_barrier(outline) || (outline.name == "taskwait" && !depends))) {
    ir::Directive barrier = blank(outline, Construct::kWait);
    barrier.awaits_all = true;
    code.push_back(syntax.add(std::move(barrier)));
  }
  return ir::sequence(std::move(code));
}

}  // namespace

Node lower(Syntax& syntax) {
  const std::string& name = syntax.outline.name;
  if (name == "target data") {
    begin(syntax, Construct::kRegion);
    return syntax.close(syntax.body());
  }
  if (name == "target enter data") return standalone(syntax, Construct::kEnter);
  if (name == "target exit data") return standalone(syntax, Construct::kExit);
  if (name == "target update") return standalone(syntax, Construct::kUpdate);
  return syntax.outline.is_any({"target"}) ? target(syntax) : on_either_side(syntax);
}

Item data_clause(const ClauseOutline& clause) {
  Item meaning{.must_be_present = clause.says("present"), .keeps_attached = true};
  if (clause.name != "map") {
    meaning.action = Action::kUpdate;
    (clause.name == "to" ? meaning.to_device : meaning.to_host) = true;
    return meaning;
  }
  const bool stays = llvm::any_of(clause.words, [](StringRef word) {
    return llvm::is_contained({"alloc", "storage", "release", "delete"}, word);
  });
  const bool has_direction = clause.says("to") || clause.says("from");
  const bool goes_both_ways = clause.says("tofrom") || (!has_direction && !stays);
  meaning.to_device = goes_both_ways || clause.says("to");
  meaning.to_host = goes_both_ways || clause.says("from");
  meaning.always = clause.says("always");
  meaning.finalize = clause.says("delete");
  return meaning;
}

bool yields_result(const ClauseOutline& clause) {
  return llvm::is_contained({"reduction", "inreduction", "lastprivate", "linear"}, clause.name);
}

}  // namespace ferry::frontend::openmp
