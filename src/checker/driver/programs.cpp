#include "checker/driver/programs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <unistd.h>

#include <deque>

#include "checker/driver/judgement_cache.h"
#include "checker/summaries/reach.h"
#include "checker/work/children.h"

namespace ferry::driver {
namespace {

using ir::Function;

constexpr long kBytesForOneAnalysis = 4L << 30;

// Sizes and work are rounded to such steps, so that a small edit leaves other inquiries as they were.
constexpr std::size_t kNodeStep = 1 << 15;
constexpr std::uint64_t kWorkStep = 1'000'000;

unsigned analyses_at_once(const Job& job) {
  const long fit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / kBytesForOneAnalysis;
  return std::clamp<long>(fit, 1, job.parsing.jobs);
}

std::size_t count_nodes(const ir::Program& program) {
  std::size_t nodes = 0;
  for (const ir::Unit* unit : program.units()) {
    for (const Function& function : unit->functions) {
      if (program.function(function.id) == &function)
        summaries::for_each_node(function, [&](const ir::Node&) { ++nodes; });
    }
  }
  return nodes;
}

struct Program {
  explicit Program(const Linked& units) : linked(units), calls(linked) {}

  ir::Program linked;
  summaries::CallGraph calls;
  std::size_t nodes = llvm::alignTo(count_nodes(linked), kNodeStep);
  std::vector<Judgement> judgements;
};

class Docket {
 public:
  Docket(const std::vector<Linked>& linked, const Job& job, const report::Sources& sources,
         Progress& progress)
      : job_(job), sources_(sources), progress_(progress), cache_(job, sources) {
    for (const Linked& units : linked) {
      const Program& program = programs_.emplace_back(units);
      for (const ir::Unit* unit : units) owners_.emplace(unit, &program);
    }
  }

  std::vector<std::vector<Judgement>> run() {
    for (Program& program : programs_) follow_entry(program);
    wait();
    for (const Program& program : programs_) learn_from(program);
    for (Program& program : programs_) follow_the_rest(program);
    wait();
    std::vector<std::vector<Judgement>> judgements;
    judgements.reserve(programs_.size());
    for (Program& program : programs_) judgements.push_back(std::move(program.judgements));
    return judgements;
  }

 private:
  void follow_entry(Program& program) {
    const Function* entry = program.linked.entry();
    if (!entry) return;
    Inquiry inquiry{&program.linked, {.roots = {entry}}};
    inquiry.reach = summaries::reach_of(entry, program.linked, program.calls);
    called_.insert(inquiry.reach.begin(), inquiry.reach.end());
    start(program, std::move(inquiry));
  }

  void learn_from(const Program& program) {
    for (const Judgement& judgement : program.judgements) {
      for (const ir::Id id : judgement.followed)
        learnt_.followed.insert(program.linked.function(id));
      for (const ir::Id id : judgement.costly) learnt_.costly.insert(program.linked.function(id));
    }
  }

  void follow_the_rest(Program& program) {
    Inquiry inquiry{&program.linked};
    analysis::Course& course = inquiry.course;
    for (const Function* root : summaries::possible_roots(program.linked, program.calls)) {
      const bool is_own = owners_.at(&program.linked.unit(root->unit)) == &program;
      if (!is_own || root == program.linked.entry() || learnt_.followed.contains(root)) continue;
      course.roots.push_back(root);
      if (!called_.contains(root)) inquiry.uncalled.insert(root);
    }
    if (course.roots.empty()) return;
    // What an entry may call must not be put down to a caller that nothing calls.
    std::ranges::stable_partition(course.roots,
                                  [&](const Function* root) { return called_.contains(root); });
    inquiry.reach = summaries::reach_of(course.roots, program.linked, program.calls);
    course.experience = learnt_;
    if (!program.judgements.empty()) course.spent = program.judgements.front().spent;
    course.spent.work = llvm::alignTo(course.spent.work, kWorkStep);
    start(program, std::move(inquiry));
  }

  void start(Program& program, Inquiry wanted) {
    wanted.course.nodes = program.nodes;
    const std::string key = cache_.key_of(wanted);
    if (std::optional<Judgement> known = cache_.find(key, wanted))
      return program.judgements.push_back(std::move(*known));
    const Inquiry& inquiry = inquiries_.emplace_back(std::move(wanted));
    const auto run = [this, key, &inquiry] {
      const Judgement judgement = judge(inquiry, job_, sources_);
      cache_.keep(key, inquiry, judgement);
      return serialize(judgement);
    };
    const auto finish = [this, &program, &inquiry](const work::Ending& ending) {
      program.judgements.push_back(ending.has_succeeded ? deserialize(ending.result)
                                                        : failure(inquiry, ending.signal));
      progress_.show("analysed program", ++done_, inquiries_.size());
    };
    tasks_.push_back({run, finish});
  }

  void wait() {
    if (tasks_.empty()) return;
    progress_.show("analysed program", done_, inquiries_.size());
    work::run_in_children(std::exchange(tasks_, {}), analyses_at_once(job_));
  }

  const Job& job_;
  const report::Sources& sources_;
  Progress& progress_;
  JudgementCache cache_;
  std::deque<Program> programs_;
  std::map<const ir::Unit*, const Program*> owners_;
  analysis::FunctionSet called_;   // by some entry, as far as the call graph can tell
  analysis::Experience learnt_;    // from the entries
  std::deque<Inquiry> inquiries_;  // that the cache could not answer
  std::list<work::Task> tasks_;
  std::size_t done_ = 0;
};

}  // namespace

std::vector<std::vector<Judgement>> judge_programs(const std::vector<Linked>& linked,
                                                   const Job& job, const report::Sources& sources,
                                                   Progress& progress) {
  return Docket(linked, job, sources, progress).run();
}

}  // namespace ferry::driver
