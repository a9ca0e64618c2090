// async-no-wait: data is used or unmapped while a queue may still be working on it.
#include "checker/fixes/fixes.h"
#include "checker/rules/context.h"

#include "checker/analysis/device/queues.h"

namespace ferry::rules {
namespace {

std::string describe(const Race& race, const std::string& name) {
  const char* side = race.execution ? "this kernel" : "the host";
  switch (race.act) {
    case Race::Act::kRead:
      return fmt::format("{} reads '{}'", side, name);
    case Race::Act::kWrite:
      return fmt::format("{} writes '{}'", side, name);
    case Race::Act::kTransfer:
      return fmt::format("'{}' is copied", name);
    case Race::Act::kUnmap:
      return fmt::format("'{}' is unmapped", name);
    case Race::Act::kFree:
      break;
  }
  // The end of a scope is given as its last character.
  return name.size() == 1 ? "data goes out of scope" : fmt::format("'{}' frees data", name);
}

void report_message(Context& context, const UnmappedInFlight& event) {
  auto draft = context.report(
      {event.message.site.span, "wait"}, event.clause,
      fmt::format(
          "'{}' is unmapped while a nonblocking MPI call may still be using it on the device",
          event.clause.item->name));
  if (draft)
    draft->note(event.message.site, "that call is made here, and nothing has waited for it");
}

void report_message(Context& context, const UsedInFlight& event) {
  auto draft = context.report(
      {event.message.site.span, "wait"}, event.site,
      fmt::format("{} '{}' while a nonblocking MPI call may still be {} it",
                  event.is_transfer ? "this copies" : "this kernel uses", context.text(event.site),
                  event.message.is_incoming ? "writing" : "reading"));
  if (draft)
    draft->note(event.message.site, "that call is made here, and nothing has waited for it");
}

}  // namespace

void check_async_no_wait(Context& context) {
  for (const UnmappedInFlight* event : context.all<UnmappedInFlight>())
    report_message(context, *event);
  for (const UsedInFlight* event : context.all<UsedInFlight>()) report_message(context, *event);
  for (const Race* race : context.all<Race>()) {
    const Execution& started = *race->pending.execution;
    const bool is_transfer = race->pending.kind == Pending::Kind::kToDevice ||
                             race->pending.kind == Pending::Kind::kToHost;
    auto draft = context.report(
        {started.directive->span, "wait"}, race->site,
        fmt::format("{} while an asynchronous {} may still be {} it",
                    describe(*race, context.text(race->site)), is_transfer ? "copy" : "kernel",
                    race->pending.kind == Pending::Kind::kKernelRead ? "reading"
                    : is_transfer                                    ? "moving"
                                                                     : "writing"));
    if (!draft) continue;
    const Cause same_place{race->execution ? race->execution->directive->span : race->site.span,
                           "needs wait"};
    draft->blame(same_place).follows_from(same_place);
    draft->note_calls(race->site)
        .note(started.site, began_with(race->pending, race->pending.guards)
                                ? "that work is started here, and nothing has waited for it"
                                : "that work is started here, and only some paths wait for it");
    draft->fix(fixes::add_wait(context, *race));
  }
}

}  // namespace ferry::rules
