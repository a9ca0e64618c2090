// A kernel whose `if` clause is false runs on the host, so it needs a bracket just then:
//
//     #pragma acc update self(u[0:n]) if(!(n > 100))
//     #pragma acc parallel loop if(n > 100) present(u[0:n])
//     ...
//     #pragma acc update device(u[0:n]) if(!(n > 100))
//
// The fetch is left out if no launch on the host can follow a change on the device, and the send
// names just what the kernel writes.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include "checker/placement/plan/options.h"
#include "checker/placement/plan/plan.h"

namespace ferry::placement {
namespace {

using llvm::StringRef;

// Empty unless it is on one line, and calls nothing.
std::string condition_of(const ir::Directive& kernel, const report::Sources& sources) {
  static const llvm::Regex clause(R"([ ,)]if *\( *(target *: *)?([^():&\\]+(&&[^():&\\]+)*)\))",
                                  llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> found;
  const StringRef text = sources.text(kernel.span);
  if (!clause.match(text, &found) || clause.match(text.substr(found[0].end() - 1 - text.data())) ||
      text.contains_insensitive("self"))
    return {};
  return found[2].trim().str();
}

// Where the launches of a kernel run. A flag that always has one value is an option, which the user
// may change. It is believed only if the program itself turns it both on and off.
class Sides {
 public:
  explicit Sides(const Flow& flow) {
    for (const Kernel& kernel : flow.kernels) {
      if (kernel.flag) seen_.emplace(kernel.directive->span, *kernel.flag);
    }
  }

  bool is_on_host(const Kernel& kernel) const { return is_switched(kernel) && !*kernel.flag; }
  bool is_on_device(const Kernel& kernel) const {
    return !kernel.directive->condition || (is_switched(kernel) && *kernel.flag);
  }

 private:
  bool is_switched(const Kernel& kernel) const {
    return kernel.flag && seen_.contains({kernel.directive->span, !*kernel.flag});
  }

  std::set<std::pair<ir::Span, bool>> seen_;
};

// One variable of a kernel, in a launch that may run on the host.
struct Use {
  const Kernel* kernel = nullptr;
  const Kernel::Capture* capture = nullptr;
  const Group* group = nullptr;
  ObjectSet objects;
};

bool changes(const Event& event, const ObjectSet& objects) {
  return event.kind == Event::Kind::kWrite && event.targets.objects().intersects(objects);
}

class Fallbacks {
 public:
  Fallbacks(Plan& plan, const Sides& sides, const report::Sources& sources, const FitsLine& fits)
      : plan_(plan), usage_(plan.usage), sides_(sides), sources_(sources), fits_(fits) {}

  // For all the uses of one variable in the source. Returns whether the data could be named.
  bool add(llvm::ArrayRef<Use> uses);

 private:
  using DatumOf = std::optional<Datum> (Fallbacks::*)(const Use&) const;

  bool can_bracket(const Use& use) const;
  bool may_be_stale(const Use& use) const;
  std::vector<const Event*> writes_of(const Use& use) const;
  std::optional<Datum> whole(const Use& use) const;
  std::optional<Datum> written_section(const Use& use) const;
  std::optional<Spelling> spelled(const Use& use, const Datum& datum, const Site& site) const;
  bool add_line(Motion motion, llvm::ArrayRef<Use> uses, DatumOf datum_of);

  Plan& plan_;
  const Usage& usage_;
  const Sides& sides_;
  const report::Sources& sources_;
  const FitsLine& fits_;
};

bool Fallbacks::add(llvm::ArrayRef<Use> uses) {
  if (!llvm::all_of(uses, [&](const Use& use) { return can_bracket(use); })) return false;
  // One line serves all the calls, and libferry updates only what it has mapped.
  if (!llvm::all_equal(llvm::map_range(uses, [](const Use& use) { return use.group->how.mode; })))
    return false;
  const bool fetches = llvm::any_of(uses, [&](const Use& use) { return may_be_stale(use); });
  const bool sends = llvm::any_of(uses, [&](const Use& use) { return !writes_of(use).empty(); });
  if (fetches && !add_line(Motion::kFetch, uses, &Fallbacks::whole)) return false;
  return !sends || add_line(Motion::kSend, uses, &Fallbacks::written_section) ||
         add_line(Motion::kSend, uses, &Fallbacks::whole);
}

bool Fallbacks::can_bracket(const Use& use) const {
  const ir::Directive& kernel = *use.kernel->directive;
  const Step& step = *use.kernel->step;
  return usage_.flow.symbols.base_of(use.capture->address) && !use.group->is_graph &&
         !kernel.asynchronous && !condition_of(kernel, sources_).empty() && step.before &&
         step.after && fits_(step.before->position) && fits_(step.after->position);
}

// Whether the device may have changed the data before the launch.
bool Fallbacks::may_be_stale(const Use& use) const {
  const auto is_on_device = [&](const Event* event) {
    return event->on_device && changes(*event, use.objects) &&
           !(event->kernel && sides_.is_on_host(*event->kernel));
  };
  return Search(usage_.flow, use.kernel->site.point).backward([&](PointId point, Time) {
    return llvm::any_of(usage_.flow.points[point].events, is_on_device) ? Verdict::kFound
                                                                        : Verdict::kGoOn;
  });
}

std::vector<const Event*> Fallbacks::writes_of(const Use& use) const {
  std::vector<const Event*> writes;
  llvm::copy_if(usage_.flow.points[use.kernel->site.point].events, std::back_inserter(writes),
                [&](const Event* event) { return changes(*event, use.objects); });
  return writes;
}

std::optional<Datum> Fallbacks::whole(const Use& use) const {
  Datum datum = whole_of(*usage_.flow.symbols.base_of(use.capture->address), usage_);
  if (use.group->how.mode == Mode::kLibrary) datum.form = Datum::Form::kGraph;
  return datum;
}

// Nothing, unless the kernel has one write of the data, and that leaves out enough of it.
std::optional<Datum> Fallbacks::written_section(const Use& use) const {
  const std::vector<const Event*> writes = writes_of(use);
  if (writes.size() != 1) return std::nullopt;
  const Event& write = *writes.front();
  const Need need{Need::Kind::kWrite, &write,     &write,     use.group,
                  write.targets,      write.size, write.base, write.region};
  const auto no_root = [](const Datum&) { return std::optional<Root>(); };
  const std::vector<Option> options =
      options_for(need, {use.kernel->step, write.region}, usage_, *plan_.groups, no_root);
  const auto cheapest = std::ranges::min_element(options, {}, &Option::bytes);
  if (cheapest == options.end() || cheapest->datum.form != Datum::Form::kSection)
    return std::nullopt;
  return cheapest->datum;
}

std::optional<Spelling> Fallbacks::spelled(const Use& use, const Datum& datum,
                                           const Site& site) const {
  std::optional<Spelling> spelling =
      spell(datum, *use.group, usage_, Names(usage_, sources_, site));
  if (!spelling || spelling->name != use.capture->item->name) return std::nullopt;
  const bool is_avoided = datum.form == Datum::Form::kSection && spelling->guard.may_fail() &&
                          plan_.sections == GuardedSections::kAvoided;
  return is_avoided ? std::nullopt : spelling;
}

// Adds nothing unless one text serves all the uses.
bool Fallbacks::add_line(Motion motion, llvm::ArrayRef<Use> uses, DatumOf datum_of) {
  const Kernel& first = *uses.front().kernel;
  const auto site_of = [&](const Kernel& kernel) -> const Site& {
    return motion == Motion::kFetch ? *kernel.step->before : *kernel.step->after;
  };
  std::optional<Spelling> common;
  for (const Use& use : uses) {
    const std::optional<Datum> datum = (this->*datum_of)(use);
    const std::optional<Spelling> own =
        datum ? spelled(use, *datum, site_of(*use.kernel)) : std::nullopt;
    if (!own) return false;
    if (!common) common = own;
    const bool is_section = datum->form == Datum::Form::kSection;
    if (own->text() != common->text() ||
        (is_section && own->guard.all_tests() != common->guard.all_tests()))
      return false;
    common->guard.add(own->guard);
  }
  const Event* cause = usage_.flow.points[first.site.point].events.front();
  const Need& need = plan_.kernel_needs.emplace_back(
      Need{.event = cause, .cause = cause, .group = uses.front().group});
  Line& line = plan_.lines.emplace_back(Line{site_of(first).position, motion, *common});
  line.transfers.push_back(
      {site_of(first), first.step, *(this->*datum_of)(uses.front()), &need, &line});
  line.unless = condition_of(*first.directive, sources_);
  return true;
}

using UsesByVariable = std::map<std::pair<ir::Span, std::string>, std::vector<Use>>;

UsesByVariable uses_on_host(const Plan& plan, const Sides& sides) {
  const Usage& usage = plan.usage;
  UsesByVariable uses;
  for (const Kernel& kernel : usage.flow.kernels) {
    if (sides.is_on_device(kernel)) continue;
    for (const Kernel::Capture& capture : kernel.captures) {
      const ObjectSet objects = usage.tracked_of(usage.flow.symbols.targets_of(capture.address));
      if (objects.empty() || plan.groups->of(objects).how.mode == Mode::kPerKernel) continue;
      uses[{kernel.directive->span, capture.item->name}].push_back(
          {&kernel, &capture, &plan.groups->of(objects), objects});
    }
  }
  return uses;
}

}  // namespace

void add_host_fallbacks(Plan& plan, const report::Sources& sources, const FitsLine& fits,
                        std::vector<Failure>& failures) {
  const Sides sides(plan.usage.flow);
  Fallbacks fallbacks(plan, sides, sources, fits);
  const auto is_plain = [](const Use& use) { return use.group->how.mode == Mode::kPlain; };
  for (const auto& [variable, uses] : uses_on_host(plan, sides)) {
    if (fallbacks.add(uses)) continue;
    // All the calls of a kernel share its lines, so those with directives go on to libferry together.
    const bool has_plain = llvm::any_of(uses, is_plain);
    for (const Use& use : uses) {
      if (!has_plain || is_plain(use))
        failures.push_back({use.group, variable.first, "this kernel may run on the host"});
    }
  }
}

}  // namespace ferry::placement
