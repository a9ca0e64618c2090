#include "checker/placement/plan/plan.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/placement/frames.h"
#include "checker/placement/limits.h"
#include "checker/placement/plan/schedule.h"
#include "checker/placement/reach.h"

namespace ferry::placement {
namespace {

bool can_be_declared(const ir::Global& global) {
  return !global.on_device && !global.is_linked && global.is_defined && global.declaration &&
         !global.declaration.in_macro;
}

// A global that `main` cannot name is put on the device where it is declared.
bool asks_for_declaration(const Failure& failure, Plan& plan) {
  bool asks = false;
  for (const ObjectId object : failure.unnamed_at_birth) {
    const ir::Global* global = plan.usage.flow.pointers.objects[object].global;
    if (!global || !can_be_declared(*global)) continue;
    plan.globals_to_declare.insert(global->id);
    asks = true;
  }
  return asks;
}

// So is one that would be sent only for the value that it starts with, which the device then has too.
void declare_untouched_globals(Plan& plan) {
  for (const Line& line : plan.lines) {
    if (line.is_dropped || line.motion != Motion::kMap || !line.copies || line.calls_library() ||
        !line.parts.empty())
      continue;
    const ObjectId object = line.first().datum.objects.find_first();
    const ir::Global* global = plan.usage.flow.pointers.objects[object].global;
    if (!global || !can_be_declared(*global)) continue;
    // Clang lets no update name a declared variable that is `static`.
    const ir::Unit& unit = plan.usage.flow.pointers.program.unit(global->unit);
    const bool takes_updates = global->is_exported || unit.model == ir::Model::kOpenAcc ||
                               unit.language != ir::Language::kC;
    if (takes_updates && global->size > limits::kCopyLatency &&
        !plan.usage[object].is_set_up_by_host)
      plan.globals_to_declare.insert(global->id);
  }
}

// See frames.h. Not even a copy at each kernel serves, since gfortran 14 copies no frame back.
void refuse_data_in_frame(const ir::Function& host, Plan& plan) {
  const PointsTo& pointers = plan.usage.flow.pointers;
  const std::vector<const ir::Variable*> frame = frame_of(host, pointers.program);
  for (ObjectId object = 0; !frame.empty() && object < pointers.objects.size(); ++object) {
    const ir::Variable* variable = pointers.objects[object].variable;
    if (!llvm::is_contained(frame, variable)) continue;
    const ObjectSet held = plan.usage.tracked_of(pointers.load(Targets(object, Offsets::any())));
    if (held.empty() && !plan.usage.tracked.test(object)) continue;
    plan.refusals.insert(
        {variable->span, fmt::format("a contained procedure uses '{}' too, so gfortran maps it "
                                     "with each kernel of '{}'; give "
                                     "it the 'save' attribute, or pass it as an argument",
                                     variable->name, host.name)});
  }
}

std::vector<Failure> try_modes(Plan& plan, const report::Sources& sources, const FitsLine& fits) {
  std::vector<Failure> failures;
  plan.groups.emplace(plan.usage, plan.demotions);
  plan.needs = find_needs(plan.usage, *plan.groups, failures);
  if (!failures.empty()) return failures;
  plan.lines = place(plan.needs, plan.usage, *plan.groups, sources, fits, plan.sections, failures);
  if (!failures.empty()) return failures;
  Schedule schedule(plan.lines, plan.usage);
  drop_needless(schedule);
  merge(schedule);
  spell_structs(schedule, sources, failures);
  note_absences(schedule, failures);
  add_waits(schedule);
  add_host_fallbacks(plan, sources, fits, failures);
  plan.policies = choose_policies(plan, failures);
  return failures;
}

}  // namespace

Plan::Plan(Flow& flow, const report::Sources& sources, const FitsLine& fits,
           GuardedSections sections)
    : sections(sections), usage(flow, sources), demotions(first_demotions(usage)) {
  refuse_unseen_code(*this);
  Functions hosts;
  for (const Kernel& kernel : flow.kernels) hosts.insert(&kernel.site.activation->function());
  for (const ir::Function* host : hosts) refuse_data_in_frame(*host, *this);
  while (refusals.empty() && globals_to_declare.empty()) {
    const std::vector<Failure> failures = try_modes(*this, sources, fits);
    if (failures.empty()) {
      declare_untouched_globals(*this);
      plan_kernels(*this, sources, fits);
      break;
    }
    const Demotions old = demotions;
    for (const Failure& failure : failures) {
      if (!asks_for_declaration(failure, *this))
        demote(*failure.group, failure.span, failure.reason, usage, demotions);
    }
    if (demotions == old && globals_to_declare.empty())
      refusals.insert({failures.front().span, failures.front().reason});
  }
}

}  // namespace ferry::placement
