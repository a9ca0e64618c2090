#include "checker/driver/time_budget.h"

#include <algorithm>
#include <ctime>

namespace ferry::driver {
namespace {

constexpr std::size_t kMostQuickNodes = 20'000;

}  // namespace

// Each program has a process of its own, whose clock starts at zero.
bool TimeBudget::is_spent() const {
  return std::clock() / CLOCKS_PER_SEC >= limit_.count();
}

bool TimeBudget::allows(const ir::Function& root) {
  return !is_spent() || size_of(root) < kMostQuickNodes;
}

std::size_t TimeBudget::size_of(const ir::Function& function) {
  if (sizes_.try_emplace(&function).second) {
    const std::size_t size = size_of(function.body);
    sizes_[&function] = size;
  }
  return sizes_[&function];
}

std::size_t TimeBudget::size_of(const ir::Node& node) {
  const ir::Function* callee =
      node.op == ir::Op::kFunction ? program_.function(node.value) : nullptr;
  std::size_t size = callee ? size_of(*callee) : 1;
  for (const ir::Node& operand : node.operands) size += size_of(operand);
  return std::min(size, kMostQuickNodes);
}

}  // namespace ferry::driver
