#include "checker/work/children.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <system_error>

namespace ferry::work {
namespace {

struct Child {
  Task task;
  int output = -1;
};

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// Forking, with no exec, spares each task the cost of loading the compilers' libraries.
[[noreturn]] void run_child(const Task& task, int output) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  llvm::raw_fd_ostream(output, false) << task.run();
  _exit(0);
}

Ending ending_of(int status, int output) {
  if (status != 0) return {false, WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  const auto bytes = llvm::MemoryBuffer::getOpenFile(output, "result", -1, false);
  if (!bytes) throw std::system_error(bytes.getError(), "cannot read a child's result");
  return {true, 0, (*bytes)->getBuffer().str()};
}

}  // namespace

void run_in_children(std::list<Task> tasks, unsigned jobs) {
  std::map<pid_t, Child> running;
  while (!tasks.empty() || !running.empty()) {
    const auto is_ready = [](const Task& task) { return task.is_ready(); };
    const auto next = running.size() < jobs ? llvm::find_if(tasks, is_ready) : tasks.end();
    if (next != tasks.end()) {
      const int output = checked(memfd_create("result", 0), "cannot start a child process");
      const pid_t pid = checked(fork(), "cannot start a child process");
      if (pid == 0) run_child(*next, output);
      running[pid] = {std::move(*next), output};
      tasks.erase(next);
      continue;
    }
    int status = 0;
    const auto ended = running.extract(checked(wait(&status), "cannot wait for a child process"));
    if (!ended) continue;
    const Child& child = ended.mapped();
    child.task.finish(ending_of(status, child.output));
    close(child.output);
  }
}

}  // namespace ferry::work
