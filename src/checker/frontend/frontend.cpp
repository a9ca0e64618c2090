#include "checker/frontend/frontend.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <list>
#include <set>
#include <system_error>

#include "checker/frontend/cache.h"

namespace ferry::frontend {
namespace {

constexpr unsigned kPatienceWhenBlocked = 20;

struct Child {
  std::size_t index = 0;
  int output = -1;
};

bool is_fortran(const project::Source& source) {
  return source.language != ir::Language::kC;
}

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// Forking, with no exec, spares each file the cost of loading Clang's libraries.
[[noreturn]] void run_child(const project::Source& source, const Options& options,
                            const Cache& cache, int output) noexcept {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  // The limit is on CPU time, so that a busy machine costs no file. The alarm ends a blocked read.
  const auto seconds = static_cast<rlim_t>(options.time_limit.count());
  const rlimit cpu_time{seconds, seconds + 1};
  setrlimit(RLIMIT_CPU, &cpu_time);
  alarm(seconds * kPatienceWhenBlocked);
  FilesRead files_read = is_fortran(source) ? fortran_inputs(source, options) : FilesRead();
  const ir::Unit unit = is_fortran(source) ? parse_with_flang(source, options)
                                           : parse_with_clang(source, options, files_read);
  const std::string bytes = ir::serialize(unit);
  // Of a Fortran file that fails, it is not known what it looked for.
  if (!is_fortran(source) || unit.problems.empty()) cache.store(source, files_read, bytes);
  llvm::raw_fd_ostream(output, false) << bytes;
  _exit(0);
}

ir::Unit failed_unit(const project::Source& source, int status, const Options& options) {
  const char* parser = is_fortran(source) ? "Flang" : "Clang";
  std::string reason = fmt::format("{} stopped on this file", parser);
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM)) {
    reason = fmt::format("{} did not finish this file in {} s; --timeout allows more", parser,
                         options.time_limit.count());
  } else if (WIFSIGNALED(status)) {
    reason = fmt::format("{} crashed on this file ({})", parser, strsignal(WTERMSIG(status)));
  }
  const ir::Id id = ir::id_of(source.path);
  return {.id = id,
          .model = source.model,
          .files = {{id, source.path}},
          .problems = {{{id}, reason, true}},
          .language = source.language};
}

ir::Unit read_unit(int output) {
  const auto bytes = llvm::MemoryBuffer::getOpenFile(output, "unit", -1, false);
  if (!bytes) throw std::system_error(bytes.getError(), "cannot read a parser's result");
  return ir::deserialize((*bytes)->getBuffer().str());
}

// Fills in the units that the cache has, and returns the places of the others. A Fortran file that
// is parsed needs its modules to be made again.
std::list<std::size_t> take_cached(const std::vector<project::Source>& sources, Cache& cache,
                                   std::vector<ir::Unit>& units) {
  std::list<std::size_t> missed;
  std::set<std::pair<std::string_view, ir::Model>> needed;
  for (std::size_t index = sources.size(); index-- > 0;) {
    const project::Source& source = sources[index];
    std::optional<ir::Unit> unit;
    if (!needed.contains({source.path, source.model})) unit = cache.find(source);
    if (unit) {
      units[index] = std::move(*unit);
      continue;
    }
    missed.push_front(index);
    for (const std::string& path : source.needs) needed.emplace(path, source.model);
  }
  return missed;
}

std::vector<ir::Unit> parse_each(const std::vector<project::Source>& sources,
                                 const Options& options, Cache& cache) {
  std::vector<ir::Unit> units(sources.size());
  std::map<pid_t, Child> running;
  std::list<std::size_t> waiting = take_cached(sources, cache, units);
  std::set<std::pair<std::string_view, ir::Model>> unfinished;
  for (const std::size_t index : waiting)
    unfinished.emplace(sources[index].path, sources[index].model);
  const auto has_its_modules = [&](std::size_t index) {
    return llvm::none_of(sources[index].needs, [&](const std::string& path) {
      return unfinished.contains({path, sources[index].model});
    });
  };
  while (!waiting.empty() || !running.empty()) {
    const auto next =
        running.size() < options.jobs ? llvm::find_if(waiting, has_its_modules) : waiting.end();
    if (next != waiting.end()) {
      const int output = checked(memfd_create("unit", 0), "cannot start a parser");
      const pid_t pid = checked(fork(), "cannot start a parser");
      if (pid == 0) run_child(sources[*next], options, cache, output);
      running[pid] = {*next, output};
      waiting.erase(next);
      continue;
    }
    int status = 0;
    const auto ended = running.extract(checked(wait(&status), "cannot wait for a parser"));
    if (!ended) continue;
    const auto [index, output] = ended.mapped();
    units[index] = status == 0 ? read_unit(output) : failed_unit(sources[index], status, options);
    unfinished.erase({sources[index].path, sources[index].model});
    close(output);
    if (options.on_progress) options.on_progress(units.size() - unfinished.size(), units.size());
  }
  return units;
}

// Clang holds a file to one version of OpenMP, and rejects what that version adds or deprecates.
void retry_as(const char* version, const std::vector<project::Source>& sources,
              const Options& options, Cache& cache, std::vector<ir::Unit>& units) {
  std::vector<project::Source> retried;
  std::vector<ir::Unit*> failed;
  for (const auto& [source, unit] : llvm::zip(sources, units)) {
    const bool rejects_directive = llvm::any_of(unit.problems, [&](const ir::Problem& problem) {
      return llvm::any_of(unit.coverage, [&](const ir::Coverage& directive) {
        return directive.span.contains(problem.span);
      });
    });
    if (source.model != ir::Model::kOpenMp || is_fortran(source) || !rejects_directive) continue;
    retried.push_back(source);
    retried.back().flags.insert(retried.back().flags.begin(),
                                fmt::format("-fopenmp-version={}", version));
    failed.push_back(&unit);
  }
  std::vector<ir::Unit> results = parse_each(retried, options, cache);
  for (const auto& [unit, result] : llvm::zip(failed, results)) {
    if (result.problems.empty()) *unit = std::move(result);
  }
}

std::filesystem::path make_scratch_dir() {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("ferry", path))
    throw std::system_error(error, "cannot make a temporary folder for Fortran's modules");
  return std::filesystem::canonical(path.c_str());
}

}  // namespace

std::vector<ir::Unit> parse_all(const std::vector<project::Source>& sources,
                                const Options& options) {
  Options with_scratch = options;
  if (llvm::any_of(sources, is_fortran)) with_scratch.scratch_dir = make_scratch_dir();
  const llvm::scope_exit clean_up([&] {
    if (!with_scratch.scratch_dir.empty()) std::filesystem::remove_all(with_scratch.scratch_dir);
  });
  Cache cache(options);
  std::vector<ir::Unit> units = parse_each(sources, with_scratch, cache);
  for (const char* version : {"60", "51"}) retry_as(version, sources, options, cache, units);
  return units;
}

}  // namespace ferry::frontend
