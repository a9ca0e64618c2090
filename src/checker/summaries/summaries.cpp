#include "checker/summaries/summaries.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/summaries/effects.h"

namespace ferry::summaries {

using ir::Function;

void Summary::add_globals_of(const Summary& other) {
  for (Roots Summary::* effect : {&Summary::reads, &Summary::writes, &Summary::host_writes,
                                  &Summary::fetches, &Summary::moves, &Summary::maps}) {
    for (const unsigned number : other.*effect) {
      if (Root::numbered(number).kind == Root::Kind::kGlobal) (this->*effect).set(number);
    }
  }
  has_directives |= other.has_directives;
  waits |= other.waits;
  calls_unseen_code |= other.calls_unseen_code;
}

Summaries::Summaries(const ir::Program& program) : program(program), calls(program) {
  for (const auto& [index, global] : llvm::enumerate(program.globals()))
    global_indices_[global->id] = index;
}

const Summary& Summaries::of(const Function& function) {
  if (!entries_.contains(&function)) visit(function);
  return entries_.at(&function).summary;
}

const Summary& Summaries::of(const Function& function, std::vector<const Function*> callbacks) {
  if (callbacks.empty()) return of(function);
  const auto [entry, is_new] = combined_.try_emplace({&function, std::move(callbacks)});
  Summary& summary = entry->second;
  if (!is_new) return summary;
  summary = of(function);
  for (const Function* callback : entry->first.second) {
    if (callback && callback->body) {
      summary.add_globals_of(of(*callback));
    } else {
      summary.calls_unseen_code = true;
    }
  }
  return summary;
}

// Tarjan's algorithm. Returns the position of the earliest open function that this one leads to.
std::size_t Summaries::visit(const Function& function) {
  const std::size_t position = entries_[&function].position = open_.size();
  open_.push_back(&function);
  std::size_t earliest = position;
  for (const Function* callee : calls.callees(function)) {
    const auto known = entries_.find(callee);
    if (known == entries_.end()) {
      earliest = std::min(earliest, visit(*callee));
    } else if (known->second.is_open) {
      earliest = std::min(earliest, known->second.position);
    }
  }
  if (earliest == position) close_cycle(position);
  return earliest;
}

void Summaries::close_cycle(std::size_t first) {
  const std::vector cycle(open_.begin() + first, open_.end());
  open_.resize(first);
  const bool is_recursive = cycle.size() > 1 || calls.callees(*cycle[0]).contains(cycle[0]);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Function* function : llvm::reverse(cycle)) {
      Summary summary = effects_of(*function, *this);
      Entry& entry = entries_.at(function);
      has_grown |= is_recursive && summary != entry.summary;
      entry.summary = std::move(summary);
      entry.is_open = false;
    }
  }
}

}  // namespace ferry::summaries
