// Runs the rounds of `ferry map` on the sources in memory, and then checks what they have written.
#pragma once

#include <functional>
#include <set>

#include "checker/driver/job.h"
#include "checker/placement/edits/stages.h"
#include "checker/report/outcome.h"

namespace ferry::driver {

class Mapper {
 public:
  Mapper(Job& job, report::Sources& sources);

  // Each returns whether the result can be trusted.
  bool offload(ir::Model model);
  bool map();

  std::vector<std::string> errors;
  std::vector<report::Finding> findings;  // in what it would have written
  placement::Account account;

 private:
  using Round = std::function<void(const placement::Functions& reached, placement::Editor&)>;

  // Runs it on each program that has kernels, and applies its edits.
  void edit(const Round& round, bool needs_kernels = true);
  void refuse(const ir::Span& span, const std::string& reason);
  void refuse_without_entry();
  bool is_read_whole(const ir::Program& program, const placement::Functions& reached);
  void use_model(ir::Model model);
  void plan(const placement::Functions& reached, placement::Editor& editor, bool& is_final);
  void rewrite();
  void check();

  Job& job_;
  report::Sources& sources_;
  std::optional<std::vector<ir::Unit>> units_;  // of the sources as they are now
  std::set<ir::Model> models_;                  // of the kernels
  std::vector<std::string> offload_notes_;
  placement::GuardedSections sections_ = placement::GuardedSections::kAllowed;
};

}  // namespace ferry::driver
