#include "checker/driver/programs.h"

#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

#include <cstring>
#include <iostream>

#include "checker/analysis/analyze.h"
#include "checker/analysis/print.h"
#include "checker/evidence/timelines.h"
#include "checker/report/outcome.h"
#include "checker/work/children.h"

namespace ferry::driver {
namespace {

constexpr long kBytesForOneAnalysis = 4L << 30;

struct Program {
  std::vector<const ir::Unit*> units;
  std::set<ir::Id>
      own_units;    // whose unreached functions it analyses, so that only one program does
  std::string key;  // in the cache
};

std::vector<Program> programs_of(const std::vector<Linked>& linked, const Job& job) {
  // A fix's summary names files relative to the current folder.
  const std::string request =
      fmt::format("{} {} {} {}", std::filesystem::current_path().string(),
                  job.parsing.time_limit.count(), job.wants_timelines, fmt::join(job.rules, " "));
  std::map<const ir::Unit*, std::uint64_t> digests;
  std::vector<Program> programs;
  for (const Linked& members : linked) {
    Program& program = programs.emplace_back(members, std::set<ir::Id>(), request);
    for (const ir::Unit* unit : program.units) {
      const auto [digest, is_new] = digests.try_emplace(unit);
      if (is_new) program.own_units.insert(unit->id);
      if (is_new && job.parsing.store.is_open()) digest->second = ir::digest_without_places(*unit);
      program.key += fmt::format(" {} {}", digest->second, is_new);
    }
  }
  return programs;
}

// A judgement still holds when code has moved in the files in which it names no place.
std::uint64_t text_digest(const Judgement& judgement, const Program& program,
                          const report::Sources& sources) {
  std::set<ir::Id> files = files_named_by(judgement);
  std::erase_if(files, [&](ir::Id file) {
    return llvm::none_of(program.units,
                         [&](const ir::Unit* unit) { return unit->files.contains(file); });
  });
  std::string digests;
  for (const ir::Id file : files)
    digests += std::to_string(frontend::digest_of(sources.text(file)));
  return frontend::digest_of(digests);
}

std::string describe(const analysis::Shortfall& shortfall) {
  const std::string& name = shortfall.root->name;
  const char* calls = shortfall.is_checked_alone ? " and its calls together" : "";
  switch (shortfall.shortage) {
    case analysis::Shortage::kTime:
      return fmt::format("there was no time left for '{}'{}; --timeout allows more", name, calls);
    case analysis::Shortage::kMemory:
      return fmt::format("there was no memory left for '{}'{}", name, calls);
    case analysis::Shortage::kWork:
      break;
  }
  return fmt::format("'{}' and what it calls are too intricate to follow together", name);
}

void add_unreached(const ir::Function& function, Judgement& judgement) {
  judgement.unreached.push_back(function.declaration);
  judgement.accounts.add_unreached(function);
}

Judgement judge(const Program& program, const Job& job, const report::Sources& sources) {
  Judgement judgement;
  rules::Judge judge(sources, job.rules);
  const ir::Program linked(program.units);
  const ir::Function* last_root = nullptr;
  const auto place = [&](const ir::Span& span) { return report::place(span, sources); };
  const auto examine = [&](analysis::Trace& trace) {
    if (job.dumps_states) analysis::print_states(std::cerr, trace, place);
    judge.examine(trace);
    if (trace.counts) judgement.accounts.add({trace, sources});
    judgement.relies_on_compiler |= trace.relies_on_compiler;
    // A root's later traces are variations on its first.
    const bool is_first = std::exchange(last_root, &trace.root) != &trace.root;
    if (is_first && job.wants_timelines)
      llvm::append_range(judgement.timelines, evidence::timelines(trace, sources));
  };
  const auto may_start = [&](const ir::Function& root) {
    return root.is_entry || program.own_units.contains(root.unit);
  };
  for (const analysis::Shortfall& shortfall :
       analysis::analyze(linked, job.parsing.time_limit, examine, may_start)) {
    judgement.problems.push_back({shortfall.root->span, describe(shortfall)});
    if (!shortfall.is_checked_alone) add_unreached(*shortfall.root, judgement);
  }
  judgement.verdict = judge.verdict();
  judgement.quoted_text = text_digest(judgement, program, sources);
  return judgement;
}

std::optional<Judgement> cached(const Program& program, const Job& job,
                                const report::Sources& sources) {
  const std::optional<std::string> bytes = job.parsing.store.find(program.key);
  if (!bytes) return std::nullopt;
  Judgement judgement = deserialize(*bytes);
  if (judgement.quoted_text != text_digest(judgement, program, sources)) return std::nullopt;
  return judgement;
}

Judgement failure(const Program& program, const work::Ending& ending) {
  const char* cause = ending.signal ? strsignal(ending.signal) : "an error";
  Judgement judgement{
      .problems = {{{program.units.front()->id},
                    fmt::format("the analysis of this file's program stopped ({})", cause)}}};
  for (const ir::Unit* unit : program.units) {
    for (const ir::Function& function : unit->functions) {
      if (!function.directives.empty()) add_unreached(function, judgement);
    }
  }
  return judgement;
}

unsigned analyses_at_once(const Job& job) {
  const long fit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / kBytesForOneAnalysis;
  return std::clamp<long>(fit, 1, job.parsing.jobs);
}

}  // namespace

std::vector<Judgement> judge_programs(const std::vector<Linked>& linked, const Job& job,
                                      const report::Sources& sources, Progress& progress) {
  const std::vector<Program> programs = programs_of(linked, job);
  std::vector<Judgement> judgements(programs.size());
  std::size_t done = 0;
  std::list<work::Task> tasks;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (std::optional<Judgement> known = cached(programs[index], job, sources)) {
      judgements[index] = std::move(*known);
      ++done;
      continue;
    }
    const auto run = [&, index] {
      std::string bytes = serialize(judge(programs[index], job, sources));
      job.parsing.store.keep(programs[index].key, bytes);
      return bytes;
    };
    const auto finish = [&, index](const work::Ending& ending) {
      judgements[index] =
          ending.has_succeeded ? deserialize(ending.result) : failure(programs[index], ending);
      progress.show("analysed program", ++done, programs.size());
    };
    tasks.push_back({run, finish});
  }
  progress.show("analysed program", done, programs.size());
  work::run_in_children(std::move(tasks), analyses_at_once(job));
  return judgements;
}

}  // namespace ferry::driver
