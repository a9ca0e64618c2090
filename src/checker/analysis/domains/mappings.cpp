#include "checker/analysis/domains/mappings.h"

#include <llvm/ADT/STLExtras.h>

namespace ferry::analysis {

Mappings::Outcome Mappings::join_with(const Mappings& other, const Prover& prover) {
  bool agree = size() == other.size();
  bool weakened = false;
  for (Mapping& mapping : *this) {
    const auto twin = llvm::find_if(other, [&](const Mapping& candidate) {
      return covers(candidate.region, mapping.region, prover) &&
             covers(mapping.region, candidate.region, prover);
    });
    const Mapping counterpart = twin == other.end() ? Mapping{} : *twin;
    agree &= mapping.structured == counterpart.structured && mapping.dynamic == counterpart.dynamic;
    weakened |=
        counterpart.structured < mapping.structured || counterpart.dynamic < mapping.dynamic;
    mapping.structured = std::min(mapping.structured, counterpart.structured);
    mapping.dynamic = std::min(mapping.dynamic, counterpart.dynamic);
    mapping.graphs = std::min(mapping.graphs, counterpart.graphs);
    mapping.has_known_extent &= counterpart.has_known_extent;
  }
  std::erase_if(*this, [](const Mapping& mapping) { return !mapping.is_counted(); });
  if (weakened) return Outcome::kWeakened;
  return agree ? Outcome::kAgreed : Outcome::kOtherHadMore;
}

}  // namespace ferry::analysis
