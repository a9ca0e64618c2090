#include "checker/analysis/device/spared.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

bool is_same(const Mark& left, const Mark& right) {
  return left.kind == right.kind && left.site.time == right.site.time &&
         left.region == right.region && left.guards == right.guards &&
         left.exceptions == right.exceptions;
}

bool is_same(const Pending& left, const Pending& right) {
  return left.kind == right.kind && left.execution == right.execution &&
         left.region == right.region && left.guards == right.guards && left.queues == right.queues;
}

template <typename Entry>
std::vector<Entry> take_if(std::vector<Entry>& entries, auto is_wanted) {
  std::vector<Entry> taken;
  std::erase_if(entries, [&](const Entry& entry) {
    if (!is_wanted(entry)) return false;
    taken.push_back(entry);
    return true;
  });
  return taken;
}

template <typename Entry>
std::vector<Entry> take_shared(std::vector<Entry>& own, std::vector<Entry>& others) {
  return take_if(own, [&](const Entry& entry) {
    return std::erase_if(others, [&](const Entry& other) { return is_same(entry, other); }) > 0;
  });
}

// Returns false if the guards can then not be met, or not be tested.
bool add_guards(std::vector<Fact>& guards, const std::vector<Fact>& conditions,
                const Symbols& symbols) {
  for (const Fact& condition : conditions) {
    if (llvm::is_contained(guards, condition.negated())) return false;
    if (!llvm::is_contained(guards, condition)) guards.push_back(condition);
  }
  return !conditions.empty() && guards.size() <= limits::kFactsPerProof &&
         llvm::all_of(guards,
                      [&](const Fact& guard) { return is_testable(guard.subject, symbols); });
}

}  // namespace

std::vector<Fact> conditions_of(const Machine& machine, const State& path, const State& other) {
  std::vector<Fact> conditions;
  bool parts_them = false;
  for (const Fact& fact : path.facts) {
    if (llvm::is_contained(other.facts, fact)) continue;
    if (machine.kernel || machine.varies(fact.subject) ||
        !is_testable(fact.subject, machine.symbols))
      return {};
    parts_them |= llvm::is_contained(other.facts, fact.negated());
    conditions.push_back(fact);
  }
  return parts_them ? conditions : std::vector<Fact>();
}

Spared Spared::take_from(ObjectState& object) {
  return {take_if(object.marks, std::mem_fn(&Mark::is_spared)),
          take_if(object.pending, [](const Pending& work) { return !work.guards.empty(); })};
}

// They go first, and so are the first to go if room is short.
void Spared::add_to(ObjectState& object) && {
  if (object.may_be_present) return;
  if (object.marks.size() + marks.size() < limits::kMostMarks)
    object.marks.insert(object.marks.begin(), marks.begin(), marks.end());
  if (object.pending.size() + pending.size() < limits::kMostPending)
    object.pending.insert(object.pending.begin(), pending.begin(), pending.end());
}

Spared Spared::take_common(Spared& other) {
  return {take_shared(marks, other.marks), take_shared(pending, other.pending)};
}

void Spared::note_dropped(const ObjectState& path, const ObjectState& joined) {
  for (const Mark& mark : path.marks) {
    const bool is_of_values = mark.kind <= Mark::Kind::kDeviceNewer && !mark.is_probe;
    const bool remains = llvm::any_of(joined.marks, [&](const Mark& other) {
      return other.kind == mark.kind && other.region == mark.region;
    });
    if (is_of_values && !remains) marks.emplace_back(mark).is_spared = true;
  }
  for (const Pending& work : path.pending) {
    const bool remains = llvm::any_of(joined.pending, [&](const Pending& other) {
      return other.kind == work.kind && other.execution->directive == work.execution->directive;
    });
    if (!remains) pending.push_back(work);
  }
}

void Spared::restrict_to(const std::vector<Fact>& conditions, const Symbols& symbols) {
  std::erase_if(marks, [&](Mark& mark) { return !add_guards(mark.guards, conditions, symbols); });
  std::erase_if(pending,
                [&](Pending& work) { return !add_guards(work.guards, conditions, symbols); });
}

}  // namespace ferry::analysis
