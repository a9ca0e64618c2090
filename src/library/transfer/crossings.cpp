#include "transfer/crossings.h"

#include <utility>

namespace ferry {
namespace {

// Past this many different kernels' lists, every graph is taken to have met the others.
constexpr size_t kMostKernels = 4096;

}  // namespace

void Crossings::add(std::vector<Address> blocks) {
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
  if (blocks.size() < 2 || has_overflowed_) return;
  kernels_.insert(std::move(blocks));
  has_overflowed_ = kernels_.size() > kMostKernels;
}

std::vector<bool> Crossings::take(std::span<const BlockSet* const> graphs) {
  std::vector<bool> has_met(graphs.size(), std::exchange(has_overflowed_, false));
  for (const std::vector<Address>& blocks : std::exchange(kernels_, {})) {
    for (size_t i = 0; i < graphs.size(); ++i) {
      const size_t own =
          std::ranges::count_if(blocks, [&](Address each) { return graphs[i]->has(each); });
      if (own > 0 && own < blocks.size()) has_met[i] = true;
    }
  }
  return has_met;
}

}  // namespace ferry
