#include "checker/analysis/analyze.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <malloc.h>

#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using ir::Function;

// One way through a program from one function.
struct Run {
  std::unique_ptr<Trace> trace;
  std::uint64_t work = 0;
  std::vector<const Function*> entered;
  std::vector<Scenario> scenarios;
  bool has_short_loops = false;
  std::optional<Shortage> cut_short_by;
};

std::size_t count_unjudged(const Run& run) {
  std::set<ir::Span> places;
  for (const Unjudged* access : run.trace->all<Unjudged>()) places.insert(access->site.span);
  return places.size();
}

bool has_loss(const Run& run, LossKind kind) {
  return llvm::any_of(run.trace->all<Unjudged>(),
                      [&](const Unjudged* access) { return access->loss->kind == kind; });
}

bool wants_unrolling(const Run& run) {
  return run.has_short_loops && run.work <= limits::kLittleWork &&
         (run.trace->would_gain_by_unrolling || has_loss(run, LossKind::kOneOfSeveral) ||
          has_loss(run, LossKind::kDevicePointer) || has_loss(run, LossKind::kUnknownCallee));
}

class Analysis {
 public:
  Analysis(const ir::Program& program, const Course& course, std::chrono::seconds time_limit,
           const std::function<void(Trace&)>& consume)
      : program_(program),
        consume_(consume),
        effort_{
            summaries::Summaries(program),
            Budget(program, course.nodes, time_limit, std::chrono::seconds(course.spent.seconds)),
            course.experience.followed},
        spent_(course.spent.work),
        ample_(effort_.budget.ample_work()),
        lasting_shortage_(course.spent.shortage) {
    // What is left after a main program can be judged only in part, and so gets less.
    if (spent_ > 0) ample_ = std::min(ample_, spent_ + limits::kAmpleWork);
    for (const Function* function : course.experience.costly)
      effort_.costs[function] = limits::kCheapCall;
  }

  Result run(llvm::ArrayRef<const Function*> roots) {
    for (const Function* root : roots) {
      if (!effort_.entered.contains(root)) start_at(*root);
    }
    Experience experience{std::move(effort_.entered)};
    for (const auto& [function, cost] : effort_.costs) {
      if (cost >= limits::kCheapCall) experience.costly.insert(function);
    }
    return {std::move(shortfalls_),
            std::move(experience),
            {spent_, effort_.budget.time_spent().count(), lasting_shortage_}};
  }

 private:
  void start_at(const Function& root) {
    effort_.allowance = std::max(ample_ - std::min(spent_, ample_), limits::kLittleWork);
    if (!lasting_shortage_) lasting_shortage_ = effort_.budget.shortage();
    if (lasting_shortage_ && !effort_.budget.is_quick(root))
      return check_alone(root, *lasting_shortage_);
    try {
      Run first = follow(root, {});
      if (wants_unrolling(first)) {
        hand_over(first, false);
        hand_over(follow(root, {Scenario::Kind::kUnrolled}), true);
      } else {
        const bool is_outdone = try_peeling(root, first);
        hand_over(first, !is_outdone);
      }
      first.trace.reset();
      follow_scenarios(root, first);
    } catch (const TooComplex& stop) {
      malloc_trim(0);
      if (stop.shortage != Shortage::kWork) lasting_shortage_ = stop.shortage;
      if (effort_.entered.contains(&root))
        return shortfalls_.push_back({&root, stop.shortage, true});
      check_alone(root, stop.shortage);
    }
  }

  void follow_scenarios(const Function& root, const Run& first) {
    for (const Scenario& scenario :
         llvm::ArrayRef(first.scenarios).take_front(limits::kMostScenarios)) {
      const std::uint64_t most = std::max(2 * limits::kAmpleWork, ample_ / 2);
      const bool is_too_much = first.work > std::min(effort_.allowance, limits::kAmpleWork) ||
                               spent_ + first.work > most || effort_.budget.shortage();
      if (first.work > limits::kLittleWork && is_too_much) break;
      hand_over(follow(root, scenario), false);
    }
  }

  void check_alone(const Function& root, Shortage shortage) {
    shortfalls_.push_back({&root, shortage});
    if (effort_.budget.is_overdrawn()) return;
    try {
      hand_over(follow(root, {Scenario::Kind::kAlone}), true);
      shortfalls_.back().is_checked_alone = true;
    } catch (const TooComplex&) {
      malloc_trim(0);
    }
  }

  // Returns whether a peeled run has judged more than the first, and so counts in its place.
  bool try_peeling(const Function& root, const Run& first) {
    // A gap hides the approximations on the same data.
    const bool may_confuse_blocks =
        has_loss(first, LossKind::kOneOfSeveral) || has_loss(first, LossKind::kCostlyCall);
    if (first.cut_short_by || first.work > limits::kMostWorkToPeel ||
        effort_.family_loops.empty() || !may_confuse_blocks)
      return false;
    // It makes each pass over a family twice.
    const llvm::SaveAndRestore twice(effort_.allowance, 2 * effort_.allowance);
    const Run peeled = follow(root, {Scenario::Kind::kPeeled});
    if (peeled.cut_short_by || count_unjudged(peeled) >= count_unjudged(first)) return false;
    hand_over(peeled, true);
    return true;
  }

  Run follow(const Function& root, const Scenario& scenario) {
    Run run{std::make_unique<Trace>(program_, root)};
    run.trace->generalise = [this](const Function& function) { return generalise(function); };
    Interpreter interpreter(*run.trace, scenario, effort_);
    try {
      interpreter.run();
      run.has_short_loops = interpreter.has_short_loops();
    } catch (const TooComplex& stop) {
      interpreter.cut_short();
      run.cut_short_by = stop.shortage;
    }
    run.work = interpreter.work();
    run.entered = interpreter.entered().vec();
    run.scenarios = interpreter.scenarios.offered();
    spent_ += run.work;
    return run;
  }

  // What a run has found stands, even if it could not go on.
  void hand_over(const Run& run, bool counts) {
    run.trace->counts = counts && !run.cut_short_by;
    consume_(*run.trace);
    if (run.cut_short_by) throw TooComplex{*run.cut_short_by};
    if (counts) effort_.entered.insert(run.entered.begin(), run.entered.end());
  }

  // It leaves no trace in the effort, so that a fix cannot change what is found later.
  std::unique_ptr<Trace> generalise(const Function& root) {
    if (effort_.budget.shortage()) return nullptr;
    auto costs = std::exchange(effort_.costs, {});
    const llvm::scope_exit restore([&] { effort_.costs = std::move(costs); });
    auto trace = std::make_unique<Trace>(program_, root);
    try {
      Interpreter(*trace, {Scenario::Kind::kGeneral}, effort_).run();
    } catch (const TooComplex&) {
      return nullptr;
    }
    return trace;
  }

  const ir::Program& program_;
  const std::function<void(Trace&)>& consume_;
  Effort effort_;
  std::uint64_t spent_ = 0;
  std::uint64_t ample_ = 0;
  std::optional<Shortage> lasting_shortage_;
  std::vector<Shortfall> shortfalls_;
};

}  // namespace

Result analyze(const ir::Program& program, const Course& course, std::chrono::seconds time_limit,
               const std::function<void(Trace&)>& consume) {
  return Analysis(program, course, time_limit, consume).run(course.roots);
}

}  // namespace ferry::analysis
