// What a line needs besides its data: a wait for queued kernels, and a guard if the data may be absent.
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/plan/schedule.h"

namespace ferry::placement {
namespace {

bool ends_work_of(const Event& wait, const Kernel& kernel, Time horizon, const Symbols& symbols) {
  return wait.queues.empty() || llvm::any_of(kernel.queues, [&](const Polynomial& queue) {
           return symbols.since(queue) < horizon &&
                  llvm::any_of(
                      wait.queues,
                      [&](const Polynomial& awaited) { return symbols.are_equal(awaited, queue); });
         });
}

bool conflicts(const Transfer& transfer, const Kernel& kernel, const Flow& flow) {
  const Motion motion = transfer.line->motion;
  return motion != Motion::kMap &&
         llvm::any_of(flow.points[kernel.site.point].events, [&](const Event* event) {
           return (motion != Motion::kFetch || event->kind == Event::Kind::kWrite) &&
                  event->targets.objects().intersects(transfer.datum.objects);
         });
}

bool may_be_absent(const Transfer& transfer, const Schedule& schedule) {
  const Usage& usage = schedule.usage;
  const Symbol& pointer = usage.flow.symbols[transfer.datum.base];
  if (pointer.is_storage()) return false;
  if (!usage.tracked.contains(pointer.targets.objects())) return true;
  if (usage[transfer.datum.objects.find_first()].is_declared) return false;
  const auto by_transfer = [](const Transfer& other, Time) {
    return other.line->motion == Motion::kMap ? Verdict::kStop : Verdict::kGoOn;
  };
  Transfer from_root = transfer;
  from_root.datum.objects = transfer.need->group->objects;
  return schedule.find_before(
      from_root, {by_transfer, [](const Event&, Time) { return Verdict::kGoOn; }, Verdict::kFound});
}

}  // namespace

void add_waits(Schedule& schedule) {
  const Flow& flow = schedule.usage.flow;
  for (const Kernel& kernel : flow.kernels) {
    if (!kernel.directive->asynchronous) continue;
    Search(flow, kernel.site.point).forward([&](PointId point, Time horizon) {
      for (const Event* event : flow.points[point].events) {
        if (event->kind == Event::Kind::kWait &&
            ends_work_of(*event, kernel, horizon, flow.symbols))
          return Verdict::kStop;
      }
      for (const Transfer* transfer : schedule.at(point)) {
        Line& line = *transfer->line;
        if (line.is_dropped) continue;
        line.waits |= conflicts(*transfer, kernel, flow);
        if (line.waits) return Verdict::kStop;
      }
      return Verdict::kGoOn;
    });
  }
}

// libferry takes no null root. In C a test of the pointer sees to that.
void note_absences(Schedule& schedule, std::vector<Failure>& failures) {
  const Usage& usage = schedule.usage;
  for (Line& line : schedule.lines) {
    if (line.is_dropped) continue;
    line.may_be_absent |= line.calls_library() && line.spelling.may_be_empty;
    if (line.motion == Motion::kMap) continue;
    for (const Transfer& transfer : line.transfers) {
      const Symbol& pointer = usage.flow.symbols[transfer.datum.base];
      line.may_be_absent |= may_be_absent(transfer, schedule);
      if (!line.calls_library()) continue;
      if (!usage.tracked.contains(pointer.targets.objects()) ||
          (line.may_be_absent && !line.spelling.is_pointer))
        failures.push_back({transfer.need->group, transfer.need->event->span,
                            "this may be other data, which is not mapped"});
      // `free` takes a null pointer.
      line.may_be_absent |=
          line.spelling.is_pointer && !pointer.is_storage() && line.motion == Motion::kUnmap;
    }
  }
}

}  // namespace ferry::placement
