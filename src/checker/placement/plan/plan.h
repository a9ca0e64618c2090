// All that `ferry map` is to write for one program.
#pragma once

#include "checker/placement/plan/placer.h"

namespace ferry::placement {

// What one kernel gets.
struct KernelPlan {
  const ir::Directive* directive = nullptr;
  std::vector<std::string> present;
  std::vector<std::string> looked_up;  // wherever they are present
  std::vector<std::string> copied_in;
  std::vector<std::string> copied;
  Guard guard;
  std::optional<Position> maps_constants;  // where its constant arrays are mapped, if they need it
};

// How libferry is to treat one member of a struct.
struct Policy {
  ir::Id type = 0;
  std::string member;
  std::string word;
  const Line* before = nullptr;  // in Fortran, the mapping that it precedes
  std::string object;            // and an object of the type
};

struct Plan {
  Plan(Flow& flow, const report::Sources& sources, const FitsLine& fits, GuardedSections sections);

  GuardedSections sections;
  Usage usage;
  Demotions demotions;
  std::optional<Groups> groups;
  std::vector<Need> needs;
  Lines lines;
  std::map<ir::Span, KernelPlan> kernels;
  std::vector<Policy> policies;
  std::deque<Need> kernel_needs;  // of the lines that stand around a kernel

  std::set<ir::Id> globals_to_declare;  // before another plan is made
  std::set<Refusal> refusals;
};

// policies.cpp
std::vector<Policy> choose_policies(const Plan& plan, std::vector<Failure>& failures);

// kernels.cpp
void plan_kernels(Plan& plan, const report::Sources& sources, const FitsLine& fits);

// gcc_kernels.cpp
void allow_for_gcc(const Kernel& kernel, Plan& plan, const FitsLine& fits);

// conditions.cpp
void add_host_fallbacks(Plan& plan, const report::Sources& sources, const FitsLine& fits,
                        std::vector<Failure>& failures);

// unseen.cpp
void refuse_unseen_code(Plan& plan);

}  // namespace ferry::placement
