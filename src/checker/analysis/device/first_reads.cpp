#include "checker/analysis/device/first_reads.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"

namespace ferry::analysis {
namespace {

bool stands_under(const Use& use, const Fact& choice) {
  return use.blind_choice == choice ||
         (use.kernel && llvm::is_contained(use.kernel->before.facts, choice));
}

// One in the other arm will do, or one that a loop repeats. Each pass makes the choice anew, so a
// write counts by its place.
bool has_write_outside(llvm::ArrayRef<const Use*> writes, const Fact& choice) {
  std::set<ir::Span> within;
  std::map<ir::Span, std::set<const Execution*>> launches;
  for (const Use* write : writes) {
    if (stands_under(*write, choice)) within.insert(write->site.span);
    launches[write->site.span].insert(write->kernel);
  }
  return llvm::any_of(writes, [&](const Use* write) {
    return !within.contains(write->site.span) &&
           (stands_under(*write, choice.negated()) || launches[write->site.span].size() > 1);
  });
}

// A scenario has forced such a choice since the data was mapped. The plain run has had its say on that.
bool follows_blind_premise(const Machine& machine, const OutdatedRead& read) {
  return machine.premise && !is_testable(machine.premise->subject, machine.symbols) &&
         read.mark.cause &&
         !llvm::is_contained(read.mark.cause.execution->before.facts, *machine.premise);
}

struct History {
  std::set<ir::Span> unset_reads;
  std::vector<const Use*> writes;
};

// If both arms of a branch read the data, one of them does so first.
bool is_excused(const Machine& machine, const OutdatedRead& read, const History& history) {
  if (follows_blind_premise(machine, read)) return true;
  if (!read.use.blind_choice || history.unset_reads.size() != 1) return false;
  return llvm::any_of(read.state.facts, [&](const Fact& fact) {
    return stands_under(read.use, fact) && is_blind_choice(machine, fact) &&
           has_write_outside(history.writes, fact);
  });
}

}  // namespace

bool is_blind_choice(const Machine& machine, const Fact& fact) {
  return fact.is_choice && !machine.varies(fact.subject) &&
         !is_testable(fact.subject, machine.symbols);
}

void excuse_first_reads(Machine& machine) {
  std::map<ObjectId, History> histories;
  for (const OutdatedRead* read : machine.trace.all<OutdatedRead>()) {
    if (read->mark.kind == Mark::Kind::kUnset)
      histories[read->use.object].unset_reads.insert(read->use.site.span);
  }
  if (histories.empty()) return;
  for (const Use* use : machine.trace.all<Use>()) {
    if (use->writes && use->side == Side::kDevice && histories.contains(use->object))
      histories[use->object].writes.push_back(use);
  }
  for (std::unique_ptr<Event>& event : machine.trace.events) {
    const auto* read = std::get_if<OutdatedRead>(event.get());
    if (!read || read->mark.kind != Mark::Kind::kUnset ||
        !is_excused(machine, *read, histories[read->use.object]))
      continue;
    const Site site = read->use.site;
    *event = Unjudged{machine.trace.keep({LossKind::kUnknownCondition, site.span}), site};
  }
}

}  // namespace ferry::analysis
