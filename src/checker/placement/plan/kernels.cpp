// Gives each kernel its clauses, and the lines for the data that travels with it alone.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "checker/ir/build.h"
#include "checker/placement/plan/lookups.h"
#include "checker/placement/plan/options.h"

namespace ferry::placement {
namespace {

// As a library's class does, such as `std::vector<bool>`.
bool hides_members(const ir::Type& type, const ir::Program& program) {
  if (type.kind == ir::Type::Kind::kArray)
    return hides_members(program.type(type.element), program);
  if (type.kind != ir::Type::Kind::kRecord) return false;
  return (type.members.empty() && type.size >= ir::kPointerSize) ||
         llvm::any_of(type.members, [&](const ir::Type::Member& member) {
           return hides_members(program.type(member.type), program);
         });
}

class KernelPlanner {
 public:
  KernelPlanner(Plan& plan, const report::Sources& sources, const FitsLine& fits)
      : plan_(plan), usage_(plan.usage), flow_(plan.usage.flow), sources_(sources), fits_(fits) {}

  void plan();

 private:
  const ir::Unit& unit_of(const Kernel& kernel) const {
    return flow_.pointers.program.unit(kernel.site.activation->function().unit);
  }
  void add_clauses(std::vector<Captured>& variables, KernelPlan& clauses);
  void add(const Captured& variable, const Lookups& lookups);
  const char* obstacle_to(const Captured& variable) const;
  bool is_untyped(const Captured& variable) const;
  bool may_hold_pointers(const Captured& variable) const;
  std::optional<std::string> common_section(const Captured& variable) const;
  std::string empty_section(const Captured& variable) const;
  bool is_changed(const Kernel& kernel, const ObjectSet& objects) const;
  void surround(const Kernel& kernel, const Group& group, const Datum& datum,
                const Spelling& spelling, Motion before, std::optional<Motion> after,
                bool copies_back);
  void copy_with_library(const Captured& variable);
  void update_globals(const Kernel& kernel);
  void refuse_kept(const Event& use);

  Plan& plan_;
  const Usage& usage_;
  Flow& flow_;
  const report::Sources& sources_;
  const FitsLine& fits_;
  std::set<std::pair<ir::Span, std::string>> surrounded_;
};

void KernelPlanner::plan() {
  std::map<ir::Span, std::vector<Captured>> by_kernel;
  for (const Kernel& kernel : flow_.kernels) {
    std::vector<Captured>& variables = by_kernel[kernel.directive->span];
    plan_.kernels[kernel.directive->span].directive = kernel.directive;
    for (const Kernel::Capture& capture : kernel.captures) {
      const std::string name = spelling_of(*capture.item, unit_of(kernel), flow_.pointers.program);
      auto known = std::ranges::find(variables, name, &Captured::spelling);
      if (known == variables.end()) known = variables.insert(known, {.spelling = name});
      known->launches.emplace_back(&kernel, &capture);
      known->objects |= usage_.tracked_of(flow_.symbols.targets_of(capture.address));
    }
    update_globals(kernel);
    if (unit_of(kernel).may_be_built_by(ir::Compiler::kGcc)) allow_for_gcc(kernel, plan_, fits_);
  }
  for (auto& [span, variables] : by_kernel) add_clauses(variables, plan_.kernels[span]);
  for (const Event& event : flow_.events) {
    if (event.is_use() && !event.kernel) refuse_kept(event);
  }
}

void KernelPlanner::add_clauses(std::vector<Captured>& variables, KernelPlan& clauses) {
  for (Captured& variable : variables) {
    variable.is_aliased = llvm::any_of(variables, [&](const Captured& other) {
      return &other != &variable &&
             plan_.groups->linked_from(other.objects).intersects(variable.objects);
    });
  }
  std::erase_if(variables, [](const Captured& variable) { return variable.objects.empty(); });
  const Lookups lookups(variables, usage_, sources_);
  clauses.guard = lookups.guard();
  for (const Captured& variable : variables) {
    if (variable.capture().item->implicit) add(variable, lookups);
  }
}

bool KernelPlanner::is_untyped(const Captured& variable) const {
  const ir::Program& program = flow_.pointers.program;
  return variable.capture().is_pointer &&
         is_void(program.type(program.type(variable.capture().item->type).element));
}

bool KernelPlanner::may_hold_pointers(const Captured& variable) const {
  const ir::Program& program = flow_.pointers.program;
  bool has_escaped = false;
  for (const ObjectId id : variable.objects) has_escaped |= flow_.pointers.objects[id].has_escaped;
  return usage_.has_links(variable.objects) ||
         (has_escaped && hides_members(program.type(variable.capture().item->type), program));
}

// Nothing, if the launches need different ones.
std::optional<std::string> KernelPlanner::common_section(const Captured& variable) const {
  if (!variable.capture().is_pointer) return variable.name() == "this" ? "[0:1]" : "";
  if (is_untyped(variable)) return std::nullopt;
  const ir::Program& program = flow_.pointers.program;
  std::set<std::optional<std::string>> sections;
  for (const auto& [kernel, capture] : variable.launches) {
    const std::int64_t size = program.type(program.type(capture->item->type).element).size;
    sections.insert(
        whole_section(capture->address, size, usage_, Names(usage_, sources_, kernel->site)));
  }
  return sections.size() == 1 ? *sections.begin() : std::nullopt;
}

bool KernelPlanner::is_changed(const Kernel& kernel, const ObjectSet& objects) const {
  return llvm::any_of(flow_.points[kernel.site.point].events, [&](const Event* event) {
    return event->kind == Event::Kind::kWrite && event->targets.objects().intersects(objects);
  });
}

// A section of no elements has the compiler look the pointer up, whatever its extent. It has to start
// within the block, which the pointer itself may not.
std::string KernelPlanner::empty_section(const Captured& variable) const {
  const ir::Program& program = flow_.pointers.program;
  const std::int64_t size = program.type(program.type(variable.capture().item->type).element).size;
  std::int64_t first = 0;
  for (const Kernel::Capture* capture : llvm::make_second_range(variable.launches)) {
    for (const Target& target : flow_.symbols.targets_of(capture->address)) {
      if (target.offsets.is_exact() && size > 0)
        first = std::max(first, -target.offsets.sample / size);
    }
  }
  return fmt::format("[{}:0]", first);
}

// Why no clause can give the kernel this variable, with {0} for its name. Null if one can.
const char* KernelPlanner::obstacle_to(const Captured& variable) const {
  const bool is_openacc = variable.kernel().directive->model == ir::Model::kOpenAcc;
  if (is_openacc && is_untyped(variable))
    return "no clause can name the data of '{0}', which is a void*; give it a type before the "
           "kernel";
  if (!unit_of(variable.kernel()).may_be_built_by(ir::Compiler::kGcc)) return nullptr;
  if (!is_openacc && is_declared_as(variable, &ir::Variable::is_polymorphic))
    return "gfortran cannot give an OpenMP kernel the polymorphic '{0}'; hand its arrays to a "
           "procedure that has the kernel, or declare '{0}' with 'type'";
  if (has_launch(variable, &Kernel::Capture::runs_backwards))
    return "'{0}' is a section that runs backwards here, which gfortran cannot map; pass the "
           "whole array";
  if (has_launch(variable, &Kernel::Capture::may_be_hosts_copy))
    return "'{0}' is a component of an array's elements here, which gfortran passes as a copy "
           "on the host; pass the whole array";
  const bool is_copied = plan_.groups->of(variable.objects).how.mode == Mode::kPerKernel;
  if (is_copied && may_overshoot(variable, usage_))
    return "'{0}' has gaps here, so gfortran would map it past its array's end; pass the whole "
           "array";
  return nullptr;
}

void KernelPlanner::add(const Captured& variable, const Lookups& lookups) {
  if (const char* obstacle = obstacle_to(variable)) {
    plan_.refusals.insert(
        {variable.kernel().directive->span, fmt::format(fmt::runtime(obstacle), variable.name())});
    return;
  }
  KernelPlan& clauses = plan_.kernels[variable.kernel().directive->span];
  const std::optional<std::string> section = common_section(variable);
  const bool is_declared = usage_[variable.objects.find_first()].is_declared;
  if (plan_.groups->of(variable.objects).how.mode == Mode::kPerKernel && !is_declared) {
    if (section && !variable.is_aliased && !may_hold_pointers(variable)) {
      const bool is_written = llvm::any_of(variable.launches, [&](const auto& launch) {
        return is_changed(*launch.first, variable.objects);
      });
      return (is_written ? clauses.copied : clauses.copied_in)
          .push_back(variable.name() + *section);
    }
    copy_with_library(variable);
  }
  if (lookups.add(variable, clauses)) return;
  const bool is_said = variable.capture().item->must_be_present && !variable.capture().is_pointer;
  const std::string subscript = section.value_or(empty_section(variable));
  if (clauses.directive->model == ir::Model::kOpenAcc) {
    if (!is_said) clauses.present.push_back(variable.name() + subscript);
  } else if (variable.capture().is_pointer && !subscript.starts_with("[0:")) {
    // OpenMP looks a pointer up by itself, but not one that lies before its block.
    clauses.looked_up.push_back(variable.name() + subscript);
  }
}

void KernelPlanner::surround(const Kernel& kernel, const Group& group, const Datum& datum,
                             const Spelling& spelling, Motion before, std::optional<Motion> after,
                             bool copies_back) {
  const Step& step = *kernel.step;
  if (!step.before || !step.after || !fits_(step.before->position) ||
      !fits_(step.after->position)) {
    plan_.refusals.insert(
        {kernel.directive->span,
         fmt::format("'{}' has to be copied around this kernel, where no line can go",
                     spelling.name)});
    return;
  }
  if (!surrounded_.emplace(kernel.directive->span, spelling.name).second) return;
  const Event* cause = flow_.points[kernel.site.point].events.front();
  const Need& need =
      plan_.kernel_needs.emplace_back(Need{.event = cause, .cause = cause, .group = &group});
  const auto add = [&](const Site& site, Motion motion, bool copies) {
    Line& line = plan_.lines.emplace_back(
        Line{site.position, motion, spelling, {{site, &step, datum, &need}}});
    line.transfers.front().line = &line;
    line.copies = copies;
    line.may_be_absent = spelling.is_pointer;
    line.waits = kernel.directive->asynchronous;
  };
  add(*step.before, before, true);
  if (after) add(*step.after, *after, copies_back);
}

void KernelPlanner::copy_with_library(const Captured& variable) {
  const Kernel& kernel = variable.kernel();
  const ir::Program& program = flow_.pointers.program;
  const bool is_c = unit_of(kernel).language == ir::Language::kC;
  const bool is_pointer = variable.capture().is_pointer;
  const bool is_address =
      is_pointer || variable.name() == "this" ||
      program.type(variable.capture().item->type).kind == ir::Type::Kind::kArray;
  ObjectSet travelling;
  for (const ObjectId object : plan_.groups->linked_from(variable.objects)) {
    if (plan_.groups->of(object).how.mode == Mode::kPerKernel) travelling.set(object);
  }
  const bool is_written = llvm::any_of(
      variable.launches, [&](const auto& launch) { return is_changed(*launch.first, travelling); });
  const Spelling root{.name = (is_untyped(variable)  ? "(char*)"
                               : is_c && !is_address ? "&"
                                                     : "") +
                              variable.name(),
                      .is_pointer = is_pointer};
  surround(kernel, plan_.groups->of(variable.objects),
           {.form = Datum::Form::kGraph, .objects = travelling}, root, Motion::kMap, Motion::kUnmap,
           is_written);
}

// A declared global is always present, so no clause copies it.
void KernelPlanner::update_globals(const Kernel& kernel) {
  ObjectSet used;
  for (const Event* event : flow_.points[kernel.site.point].events)
    used |= usage_.tracked_of(event->targets);
  for (const ObjectId object : used) {
    const Group& group = plan_.groups->of(object);
    if (!usage_[object].is_declared || group.how.mode != Mode::kPerKernel) continue;
    const Datum whole = whole_of(*usage_[object].births.front()->base, usage_);
    const std::optional<Spelling> spelling =
        usage_[object].links.empty()
            ? spell(whole, group, usage_, Names(usage_, sources_, kernel.site))
            : std::nullopt;
    if (spelling && !kernel.directive->condition) {
      surround(kernel, group, whole, *spelling, Motion::kSend,
               is_changed(kernel, whole.objects) ? std::optional(Motion::kFetch) : std::nullopt,
               true);
    } else {
      plan_.refusals.insert(
          {kernel.directive->span,
           fmt::format(
               "this kernel uses the global '{}', which cannot be kept current on the device: {}",
               flow_.pointers.objects[object].variable->name, group.how.reason)});
    }
  }
}

void KernelPlanner::refuse_kept(const Event& use) {
  for (const ObjectId object : usage_.tracked_of(use.targets)) {
    const Demotion& how = plan_.groups->of(object).how;
    if (how.mode == Mode::kPerKernel)
      plan_.refusals.insert(
          {use.span, "this needs its data to stay on the device, which it cannot: " + how.reason});
  }
}

}  // namespace

void plan_kernels(Plan& plan, const report::Sources& sources, const FitsLine& fits) {
  KernelPlanner(plan, sources, fits).plan();
}

}  // namespace ferry::placement
