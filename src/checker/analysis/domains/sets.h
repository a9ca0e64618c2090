// Short lists, used as sets.
#pragma once

#include <llvm/ADT/STLExtras.h>

#include <vector>

namespace ferry::analysis {

template <typename Entry>
void unite(std::vector<Entry>& entries, const std::vector<Entry>& others) {
  for (const Entry& other : others) {
    if (!llvm::is_contained(entries, other)) entries.push_back(other);
  }
}

template <typename Entry>
void intersect(std::vector<Entry>& entries, const std::vector<Entry>& others) {
  std::erase_if(entries, [&](const Entry& entry) { return !llvm::is_contained(others, entry); });
}

}  // namespace ferry::analysis
