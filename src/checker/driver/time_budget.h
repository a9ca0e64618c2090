// Keeps the analysis of one program from going on for hours. Once its CPU time is spent, only the
// functions that are quick to follow are still checked.
#pragma once

#include <chrono>
#include <unordered_map>

#include "checker/ir/program.h"

namespace ferry::driver {

class TimeBudget {
 public:
  TimeBudget(const ir::Program& program, std::chrono::seconds limit)
      : program_(program), limit_(limit) {}

  bool is_spent() const;
  bool allows(const ir::Function& root);

 private:
  std::size_t size_of(const ir::Function& function);
  std::size_t size_of(const ir::Node& node);

  const ir::Program& program_;
  std::chrono::seconds limit_;
  std::unordered_map<const ir::Function*, std::size_t> sizes_;  // with all their calls written out
};

}  // namespace ferry::driver
