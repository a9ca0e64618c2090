// unbalanced-mapping: a mapping outlives its storage, or is entered more often than it is left.
#include <llvm/ADT/StringRef.h>

#include "checker/rules/remedies.h"

namespace ferry::rules {
namespace {

std::string exit_statement(const Context& context, const State& state, const Step* step,
                           ObjectId object, const Mapping& mapping) {
  const std::optional<Data> data = context.names(state, step).data(object, mapping.region);
  if (!data) return {};
  const ir::Directive& entry = directive_of(mapping.entered_by);
  if (mapping.graphs > 0) return syntax::deep_copy_call(ir::Construct::kExit, {}, *data);
  return syntax::data_statement(entry.model, ir::Construct::kExit, {}, *data, entry.is_call,
                                mapping.dynamic > 1);
}

// An allocatable that has been freed names no data, so its late exit is known only by its name.
void remove_exit_of_unallocated(const Context& context, Rewriter& rewriter,
                                const StorageEnded& event) {
  const ir::Item& entry = *event.mapping.entered_by.item;
  if (entry.descriptor_size == 0) return;
  for (const Execution& later : context.trace.executions) {
    if (later.site.time < event.site.time) continue;
    for (const ir::Item& item : later.directive->items) {
      if (!llvm::StringRef(item.name).equals_insensitive(entry.name)) continue;
      if (later.directive->construct == ir::Construct::kExit && !later.directive->is_call)
        rewriter.remove_item(*later.directive, item);
      return;
    }
  }
}

Clause late_exit(const Context& context, const StorageEnded& event) {
  for (const Named* named : context.of<Named>(event.object)) {
    const Clause& late = named->clause;
    if (event.is_freed && directive_of(late).construct == ir::Construct::kExit &&
        time_of(late) > event.site.time && late.item->action == ir::Action::kMap)
      return late;
  }
  return {};
}

// Unmaps just before the call that frees, or else after the last statement that needs the mapping.
std::optional<report::Fix> add_exit(const Context& context, const StorageEnded& event) {
  if (event.mapping.dynamic == 0) return std::nullopt;
  Site last_needed = event.mapping.entered_by.execution->site;
  for (const Event* earlier : context.history(event.object)) {
    const auto* named = std::get_if<Named>(earlier);
    const auto* use = std::get_if<Use>(earlier);
    const Execution* execution = named ? named->clause.execution : use ? use->kernel : nullptr;
    if (execution && execution->site.time < event.site.time) last_needed = execution->site;
  }
  Rewriter rewriter = context.rewriter();
  // An exit that comes too late is moved.
  if (const Clause late = late_exit(context, event); late && directive_of(late).is_call) {
    rewriter.remove_statement(late.execution->site.step->node->span);
  } else if (late) {
    rewriter.remove_item(directive_of(late), *late.item);
  }
  if (event.is_freed) remove_exit_of_unallocated(context, rewriter, event);
  const auto around_free = statements_since(event.site, last_needed.time);
  for (const Step* step : llvm::reverse(around_free)) {
    const std::string line =
        exit_statement(context, event.state, step, event.object, event.mapping);
    if (line.empty()) continue;
    rewriter.insert_before(step->node->span, line);
    return rewriter.finish(false);
  }
  for (const Step* step :
       statements_since(last_needed, event.site.step ? event.site.step->began : 0)) {
    const std::string line =
        exit_statement(context, event.state, step, event.object, event.mapping);
    if (line.empty()) continue;
    rewriter.insert_after(step->node->span, line);
    return rewriter.finish(false);
  }
  return std::nullopt;
}

// A wrapper that frees is not at fault. Its call is, if the exit stands after that.
Site free_beside(const Site& site, const Clause& exit) {
  const Step* at_exit = exit.execution->site.step;
  if (!at_exit || !site.step || site.step->function == at_exit->function) return site;
  for (const Step* step = site.step; step; step = step->outer) {
    if (step->function == at_exit->function) return {step->node->span, step->outer, site.time};
  }
  return site;
}

void report_late_exit(Context& context, const ExitAfterFree& event) {
  const Clause& exit = event.clause;
  const Site site = free_beside(event.freed_at, exit);
  auto draft = context.report({exit.item->span, "unbalanced"}, site,
                              fmt::format("'{}' is freed before it is unmapped", exit.item->name));
  if (!draft) return;
  draft->note(exit.item->span, "it is unmapped here, when its address may be another block's");
  const std::vector<const Step*> statements = statements_since(site, 0);
  const ir::Directive& directive = directive_of(exit);
  if (statements.empty() || directive.is_call || directive.items.size() != 1 ||
      statements.back()->outer != exit.execution->site.step->outer)
    return;
  Rewriter rewriter = context.rewriter();
  rewriter.remove_item(directive, *exit.item);
  rewriter.insert_before(statements.back()->node->span,
                         std::string(context.sources.text(directive.span)));
  draft->fix(rewriter.finish(false));
}

void report_ended(Context& context, const StorageEnded& event) {
  const Clause& entry =
      event.mapping.dynamic > 0 ? event.mapping.entered_by : event.mapping.created_by;
  const bool is_written_here = event.is_freed && event.site.span.end - event.site.span.begin > 1;
  const std::string message = fmt::format("'{}' {} while it is still mapped", entry.item->name,
                                          event.is_freed ? "is freed" : "goes out of scope");
  const Cause cause{entry.item->span, "unbalanced"};
  const Clause exit = late_exit(context, event);
  const Site site = exit ? free_beside(event.site, exit) : event.site;
  auto draft = is_written_here ? context.report(cause, site, message)
                               : context.report(cause, entry, message);
  if (!draft) return;
  if (exit)
    draft->blame({exit.item->span, "unbalanced"}).follows_from({exit.item->span, "unbalanced"});
  if (is_written_here) {
    draft->note_calls(site).note_mapping(event.mapping.created_by);
  } else {
    draft->note(event.site, "its storage ends here");
  }
  if (entry != event.mapping.created_by)
    draft->note(entry.item->span, "it is entered again here, and each entry needs an exit");
  draft->note(ir::Span{},
              "whatever next gets this address will seem to be present, with these old values");
  draft->fix(add_exit(context, event));
}

void report_skipped(Context& context, const ExitSkipped& event) {
  const Clause& entry = event.mapping.entered_by;
  auto draft = context.report({entry.item->span, "unbalanced"}, event.early_return,
                              fmt::format("this return leaves '{}' mapped", entry.item->name));
  if (!draft) return;
  draft->note_mapping(entry).note(event.unmapped_by.item->span,
                                  "the other way through the function unmaps it here");
  const Step* step = event.early_return.step;
  Rewriter rewriter = context.rewriter();
  rewriter.insert_before(step->node->span,
                         exit_statement(context, event.state, step, event.object, event.mapping),
                         !step->node->has(ir::kInBlock));
  draft->fix(rewriter.finish(false));
}

void report_entered_twice(Context& context, const OutdatedRead& read) {
  const Clause& exit = read.mark.missed;
  const Clause& entry = read.mapping->entered_by;
  auto draft = context.report(
      {entry.item->span, "unbalanced"}, exit,
      fmt::format("'{}' was entered more often than it is left, so this copies nothing back",
                  exit.item->name));
  if (!draft) return;
  draft->note_mapping(read.mapping->created_by).note(entry.item->span, "it is entered again here");
  draft->note(read.use.site,
              fmt::format("the host reads an old value of '{}' here", context.text(read.use.site)));
  Rewriter rewriter = context.rewriter();
  rewriter.make_final(directive_of(exit), *exit.item);
  draft->fix(rewriter.finish(false));
}

}  // namespace

void check_unbalanced_mapping(Context& context) {
  for (const OutdatedRead* read : context.all<OutdatedRead>()) {
    if (is_never_released(context, *read)) report_entered_twice(context, *read);
  }
  for (const ExitSkipped* event : context.all<ExitSkipped>()) report_skipped(context, *event);
  for (const StorageEnded* event : context.all<StorageEnded>()) report_ended(context, *event);
  for (const ExitAfterFree* event : context.all<ExitAfterFree>()) report_late_exit(context, *event);
}

}  // namespace ferry::rules
