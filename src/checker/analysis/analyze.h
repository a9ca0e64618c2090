// The entry to the analysis.
#pragma once

#include <chrono>
#include <functional>
#include <unordered_set>
#include <vector>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

using FunctionSet = std::unordered_set<const ir::Function*>;

// What has gone into a program so far. Its later analyses have to make do with the rest.
struct Spending {
  std::uint64_t work = 0;
  std::chrono::seconds::rep seconds = 0;
  std::optional<Shortage> shortage;  // of time or memory
};

// What earlier analyses have learnt of the functions.
struct Experience {
  FunctionSet followed;  // so they need no start of their own
  FunctionSet costly;    // to follow
};

struct Course {
  std::vector<const ir::Function*> roots;  // callers before their callees
  std::size_t nodes = 0;                   // about how large the program is
  Experience experience;
  Spending spent;
};

// A function that could not be followed along with all that it calls.
struct Shortfall {
  const ir::Function* root = nullptr;
  Shortage shortage = Shortage::kWork;
  bool is_checked_alone = false;
};

struct Result {
  std::vector<Shortfall> shortfalls;
  Experience experience;
  Spending spent;
};

// Follows the program from each root that no earlier one has led to. Hands over a trace for each run.
Result analyze(const ir::Program& program, const Course& course, std::chrono::seconds time_limit,
               const std::function<void(Trace&)>& consume);

}  // namespace ferry::analysis
