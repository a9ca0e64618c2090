// A kernel whose `if` clause is false runs on the host, so it needs a bracket just then:
//
//     #pragma acc update self(u[0:n]) if(!(n > 100))
//     #pragma acc parallel loop if(n > 100) present(u[0:n])
//     ...
//     #pragma acc update device(u[0:n]) if(!(n > 100))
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

class Fallbacks {
 public:
  Fallbacks(Plan& plan, const report::Sources& sources, const FitsLine& fits)
      : plan_(plan), usage_(plan.usage), sources_(sources), fits_(fits) {}

  // Returns whether the data could be named.
  bool add(const Kernel& kernel, const Kernel::Capture& capture, const Group& group) {
    const Step& step = *kernel.step;
    const std::optional<SymbolId> base = usage_.flow.symbols.base_of(capture.address);
    const std::string condition = condition_of(*kernel.directive, sources_);
    if (!base || group.is_graph || condition.empty() || kernel.directive->asynchronous ||
        !step.before || !step.after || !fits_(step.before->position) ||
        !fits_(step.after->position))
      return false;
    Datum datum = whole_of(*base, usage_);
    if (group.how.mode == Mode::kLibrary) datum.form = Datum::Form::kGraph;
    const std::optional<Spelling> spelling =
        spell(datum, group, usage_, Names(usage_, sources_, *step.before));
    if (!spelling || spelling->name != capture.item->name) return false;
    const auto [known, is_new] =
        texts_.try_emplace({kernel.directive->span, spelling->name}, spelling->text());
    if (!is_new) {
      for (Line* line : lines_[known->first]) line->spelling.guard.add(spelling->guard);
      return known->second == spelling->text();
    }
    const std::vector<const Event*>& events = usage_.flow.points[kernel.site.point].events;
    const Need& need = plan_.kernel_needs.emplace_back(
        Need{.event = events.front(), .cause = events.front(), .group = &group});
    std::vector<Line*>& lines = lines_[known->first];
    lines.push_back(
        &add_line(Motion::kFetch, *spelling, {*step.before, &step, datum, &need}, condition));
    const bool is_changed = llvm::any_of(events, [&](const Event* event) {
      return event->kind == Event::Kind::kWrite &&
             event->targets.objects().intersects(datum.objects);
    });
    if (is_changed)
      lines.push_back(
          &add_line(Motion::kSend, *spelling, {*step.after, &step, datum, &need}, condition));
    return true;
  }

 private:
  Line& add_line(Motion motion, const Spelling& spelling, Transfer transfer,
                 const std::string& condition) {
    Line& line = plan_.lines.emplace_back(Line{transfer.site.position, motion, spelling});
    transfer.line = &line;
    line.transfers.push_back(std::move(transfer));
    line.unless = condition;
    return line;
  }

  Plan& plan_;
  const Usage& usage_;
  const report::Sources& sources_;
  const FitsLine& fits_;
  std::map<std::pair<ir::Span, std::string>, std::string> texts_;
  std::map<std::pair<ir::Span, std::string>, std::vector<Line*>> lines_;
};

}  // namespace

void add_host_fallbacks(Plan& plan, const report::Sources& sources, const FitsLine& fits,
                        std::vector<Failure>& failures) {
  Fallbacks fallbacks(plan, sources, fits);
  std::map<std::pair<ir::Span, std::string>, std::set<const Group*>> by_clause;
  std::set<std::pair<ir::Span, std::string>> failed;
  for (const Kernel& kernel : plan.usage.flow.kernels) {
    if (!kernel.may_run_on_host) continue;
    for (const Kernel::Capture& capture : kernel.captures) {
      const ObjectSet objects =
          plan.usage.tracked_of(plan.usage.flow.symbols.targets_of(capture.address));
      if (objects.empty() || plan.groups->of(objects).how.mode == Mode::kPerKernel) continue;
      const std::pair clause(kernel.directive->span, capture.item->name);
      by_clause[clause].insert(&plan.groups->of(objects));
      if (!fallbacks.add(kernel, capture, plan.groups->of(objects))) failed.insert(clause);
    }
  }
  // All the calls of a kernel share its lines, so those with directives go on to libferry together.
  for (const auto& clause : failed) {
    const std::set<const Group*>& groups = by_clause[clause];
    const bool has_plain =
        llvm::any_of(groups, [](const Group* group) { return group->how.mode == Mode::kPlain; });
    for (const Group* group : groups) {
      if (!has_plain || group->how.mode == Mode::kPlain)
        failures.push_back({group, clause.first, "this kernel may run on the host"});
    }
  }
}

}  // namespace ferry::placement
