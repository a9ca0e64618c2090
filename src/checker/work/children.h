// Runs tasks in child processes, so that one which crashes or hangs costs only itself.
#pragma once

#include <functional>
#include <list>
#include <string>

namespace ferry::work {

struct Ending {
  bool has_succeeded = false;
  int signal = 0;  // that stopped the child, if one did
  std::string result;
};

struct Task {
  std::function<std::string()> run;           // in the child
  std::function<void(const Ending&)> finish;  // in the parent
  std::function<bool()> is_ready = [] { return true; };
};

// Starts them in order as they become ready, and at most `jobs` at once.
void run_in_children(std::list<Task> tasks, unsigned jobs);

}  // namespace ferry::work
