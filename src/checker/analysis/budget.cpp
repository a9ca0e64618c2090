#include "checker/analysis/budget.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

struct Footprint {
  std::size_t mapped = 0;
  std::size_t resident = 0;
};

Footprint footprint() {
  Footprint pages;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident;
  const std::size_t page = sysconf(_SC_PAGESIZE);
  return {pages.mapped * page, pages.resident * page};
}

}  // namespace

Budget::Budget(const ir::Program& program, std::size_t nodes, std::chrono::seconds limit,
               std::chrono::seconds spent_before)
    : program_(program), limit_(limit), spent_before_(spent_before) {
  const std::size_t room = std::max(limits::kMostBytes, nodes * limits::kMostBytesPerNode);
  most_resident_ = footprint().resident + room;
  tight_resident_ = most_resident_ - room / 2;
  ample_work_ = std::max(limits::kAmpleWork, nodes * limits::kAmpleWorkPerNode);
}

Budget::Standing Budget::standing() const {
  const Footprint used = footprint();
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  Standing standing{.is_memory_tight = used.resident > tight_resident_};
  if (time_spent() >= limit_) standing.shortage = Shortage::kTime;
  if (used.resident > most_resident_ || used.mapped + limits::kSpareBytes > address_space.rlim_cur)
    standing.shortage = Shortage::kMemory;
  return standing;
}

// Each analysis has a process of its own, whose clock starts at zero.
std::chrono::seconds Budget::time_spent() const {
  return spent_before_ + std::chrono::seconds(std::clock() / CLOCKS_PER_SEC);
}

bool Budget::is_overdrawn() const {
  return time_spent() >= 2 * limit_;
}

bool Budget::is_quick(const ir::Function& function) {
  return size_of(function) < limits::kMostQuickNodes;
}

std::size_t Budget::size_of(const ir::Function& function) {
  if (sizes_.try_emplace(&function).second) {
    const std::size_t size = size_of(function.body);
    sizes_[&function] = size;
  }
  return sizes_[&function];
}

std::size_t Budget::size_of(const ir::Node& node) {
  const ir::Function* callee =
      node.op == ir::Op::kFunction ? program_.function(node.value) : nullptr;
  std::size_t size = callee ? size_of(*callee) : 1;
  for (const ir::Node& operand : node.operands) size += size_of(operand);
  return std::min(size, limits::kMostQuickNodes);
}

}  // namespace ferry::analysis
