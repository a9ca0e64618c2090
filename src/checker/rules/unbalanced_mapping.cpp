// unbalanced-mapping: a mapping outlives its storage, or is entered more often than it is left.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

namespace ferry::rules {
namespace {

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
  draft->fix(fixes::exit_before(context, exit, site));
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
  draft->fix(fixes::add_exit(context, event));
}

void report_jump(Context& context, const ExitSkipped& event) {
  auto draft = context.report({event.early_return.span, "unbalanced"}, event.early_return,
                              "this return jumps out of a data region, whose data may stay mapped");
  if (draft) draft->note_mapping(event.unmapped_by);
}

void report_skipped(Context& context, const ExitSkipped& event) {
  const Clause& entry = event.mapping.entered_by;
  if (!entry) return report_jump(context, event);
  auto draft = context.report({entry.item->span, "unbalanced"}, event.early_return,
                              fmt::format("this return leaves '{}' mapped", entry.item->name));
  if (!draft) return;
  draft->note_mapping(entry).note(event.unmapped_by.item->span,
                                  "the other way through the function unmaps it here");
  draft->fix(fixes::exit_at_return(context, event));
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
  draft->fix(fixes::make_final(context, exit));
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
