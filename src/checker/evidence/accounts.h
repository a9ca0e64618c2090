// Which of the kernels' accesses were judged, and why the others were not.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

#include "checker/evidence/evidence.h"
#include "checker/report/loss.h"

namespace ferry::evidence {

using Move = llvm::function_ref<ir::Span(const ir::Span&)>;

// An access is a place in the source. It is judged if it is so in every context that reaches it.
struct Accounts {
  std::set<ir::Span> accesses;
  std::set<ir::Span> unjudged;           // in some run, for more than the want of a caller
  std::set<ir::Span> judged_in_context;  // in some run

  std::map<std::string, report::Loss> losses;  // by cause

  void add(const Evidence& evidence);
  void absorb(Accounts other);
  void move_places(Move moved);  // after the files have been edited

  // Counts the accesses in the kernels of a function that was not analysed.
  void add_unreached(const ir::Function& function);

  // A function that is also checked by itself has not thereby lost what its callers showed.
  std::size_t count_judged() const;
  std::vector<report::Loss> causes() const;  // the gaps first, and then by how much they cost
};

}  // namespace ferry::evidence
