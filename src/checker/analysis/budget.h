// Keeps the analysis of one program from going on for hours, or from filling the machine's memory.
// Once either is short, the rest is checked function by function.
#pragma once

#include <chrono>
#include <optional>
#include <unordered_map>

#include "checker/analysis/trace.h"

namespace ferry::analysis {

class Budget {
 public:
  struct Standing {
    std::optional<Shortage> shortage;
    bool is_memory_tight = false;  // half is gone, so costly calls should be stepped over
  };

  Budget(const ir::Program& program, std::size_t nodes, std::chrono::seconds limit,
         std::chrono::seconds spent_before);

  Standing standing() const;
  std::optional<Shortage> shortage() const { return standing().shortage; }
  std::chrono::seconds time_spent() const;

  std::uint64_t ample_work() const { return ample_work_; }

  // Checking function by function gets as much time again.
  bool is_overdrawn() const;

  // Whether the function is small, with all its calls written out.
  bool is_quick(const ir::Function& function);

 private:
  std::size_t size_of(const ir::Function& function);
  std::size_t size_of(const ir::Node& node);

  const ir::Program& program_;
  std::chrono::seconds limit_;
  std::chrono::seconds spent_before_;
  std::size_t most_resident_ = 0;  // in bytes
  std::size_t tight_resident_ = 0;
  std::uint64_t ample_work_ = 0;
  std::unordered_map<const ir::Function*, std::size_t> sizes_;
};

}  // namespace ferry::analysis
