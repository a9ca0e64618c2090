#include "checker/analysis/domains/marks.h"

#include "checker/analysis/domains/sets.h"

namespace ferry::analysis {
namespace {

// Most marks have a copy on the other path, which is found with no proof.
const Mark* find_twin(const Mark& mark, const Marks& marks, const Prover& prover) {
  for (const Mark& candidate : marks) {
    if (candidate.kind == mark.kind && candidate.region == mark.region) return &candidate;
  }
  const auto twin = llvm::find_if(marks, [&](const Mark& candidate) {
    return candidate.kind == mark.kind && candidate.region.is_exact() &&
           covers(candidate.region, mark.region, prover);
  });
  return twin == marks.end() ? nullptr : &*twin;
}

bool outlives(const Mark& mark, const Marks& other) {
  const auto kind = static_cast<std::size_t>(mark.kind);
  return std::max(other.last_cleared[kind], other.last_reported[kind]) < mark.site.time;
}

// Marks that differed only in their guards may no longer do so. The latest is the one to tell of.
void drop_duplicates(Marks& marks) {
  for (std::size_t index = marks.size(); index-- > 0;) {
    const Mark& mark = marks[index];
    const auto is_duplicate = [&](const Mark& later) {
      return later.kind == mark.kind && later.region == mark.region &&
             later.guards == mark.guards && later.exceptions == mark.exceptions;
    };
    if (llvm::any_of(llvm::drop_begin(marks, index + 1), is_duplicate))
      marks.erase(marks.begin() + index);
  }
}

// Returns whether a mark was dropped.
bool keep_common(Marks& marks, const Marks& other, const Prover& prover,
                 llvm::function_ref<bool(const Mark&)> stays_alone) {
  const std::size_t dropped = std::erase_if(marks, [&](Mark& mark) {
    const Mark* twin = find_twin(mark, other, prover);
    if (!twin) return !stays_alone(mark);
    unite(mark.exceptions, twin->exceptions);
    intersect(mark.guards, twin->guards);
    return false;
  });
  drop_duplicates(marks);
  for (std::size_t kind = 0; kind < Mark::kKinds; ++kind) {
    marks.last_cleared[kind] = std::max(marks.last_cleared[kind], other.last_cleared[kind]);
    marks.last_reported[kind] = std::max(marks.last_reported[kind], other.last_reported[kind]);
  }
  return dropped > 0;
}

}  // namespace

bool Marks::join_with(const Marks& other, const Prover& prover) {
  std::vector<Mark> adopted;
  for (const Mark& mark : other) {
    if (!find_twin(mark, *this, prover) && outlives(mark, *this)) adopted.push_back(mark);
  }
  const bool weakened =
      keep_common(*this, other, prover, [&](const Mark& mark) { return outlives(mark, other); });
  llvm::append_range(*this, adopted);
  return weakened;
}

bool Marks::widen_with(const Marks& other, const Prover& prover) {
  return keep_common(*this, other, prover, [&](const Mark& mark) {
    return is_only_reported(mark, other) || outlives(mark, other);
  });
}

bool Marks::is_only_reported(const Mark& mark, const Marks& later) const {
  const auto kind = static_cast<std::size_t>(mark.kind);
  return later.last_cleared[kind] == last_cleared[kind] &&
         later.last_reported[kind] > last_reported[kind];
}

}  // namespace ferry::analysis
