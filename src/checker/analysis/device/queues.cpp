#include "checker/analysis/device/queues.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/device/marks.h"
#include "checker/analysis/domains/sets.h"
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using Kind = Pending::Kind;
using Act = Race::Act;

constexpr std::size_t kMostWorkOfOnePath = 4;  // of one kind, for one object

bool may_be_same_queue(const Value& left, const Value& right, const Prover& prover) {
  if (left.kind != right.kind)
    return !(left.is_integer() && right.is_address()) && !(left.is_address() && right.is_integer());
  if (left.is_address()) return left.object == right.object;
  return !left.is_integer() || prover.decide({prover.symbols().fold(left.number - right.number),
                                              Fact::Relation::kZero}) != false;
}

bool is_on_any(const Pending& work, const std::vector<Value>& queues, const Prover& prover) {
  return llvm::any_of(work.queues, [&](const Value& own) {
    return llvm::any_of(queues,
                        [&](const Value& other) { return may_be_same_queue(own, other, prover); });
  });
}

void order_after(Machine& machine, const Execution& execution,
                 llvm::function_ref<bool(const Pending&)> is_awaited) {
  for (const ObjectId id : machine.state.busy) {
    if (machine.look(id).pending.empty()) continue;
    std::erase_if(machine.edit(id).pending, [&](Pending& work) {
      if (!is_awaited(work)) return false;
      for (const Value& queue : execution.queues) {
        if (!llvm::is_contained(work.queues, queue)) work.queues.push_back(queue);
      }
      return !execution.is_asynchronous;
    });
  }
  std::erase_if(machine.state.busy, [&](ObjectId id) { return machine.look(id).pending.empty(); });
}

// As with a mark, the conditions under which it began make a real path if no others are added.
bool is_credible(const Machine& machine, const Pending& work) {
  const Prover prover = machine.prover();
  const auto may_hold = [&](const Fact& guard) { return prover.decide(guard) != false; };
  const bool is_one_path = !machine.is_scenario() && began_with(work, work.guards) &&
                           began_with(work, machine.choices()) &&
                           llvm::all_of(work.guards, may_hold);
  return work.guards.empty() || is_one_path || machine.is_feasible(work.guards);
}

// Any access at all meets a copy of the whole object.
bool meets_copy(const Machine& machine, ObjectId id, const Region& copy, const Region& access) {
  const Prover prover = machine.prover();
  const std::optional<Polynomial>& size = machine.look(id).size;
  return share_a_byte(copy, access, {}, prover) ||
         (size && copy.is_exact() && covers(copy, {0, *size}, prover));
}

bool meets(const Machine& machine, const Pending& work, const Race& race, const Region& region) {
  if (race.act != Act::kRead && race.act != Act::kWrite)
    return surely_meet(machine, machine.look(race.object), work.region, region);
  if (work.kind == Kind::kToHost || work.kind == Kind::kToDevice)
    return meets_copy(machine, race.object, work.region, region);
  return share_a_byte(work.region, region, {}, machine.prover());
}

void check(Machine& machine, Race race, const Region& region, std::initializer_list<Kind> clashes) {
  const ObjectState& object = machine.look(race.object);
  const Prover prover = machine.prover();
  for (const Pending& work : object.pending) {
    if (!llvm::is_contained(clashes, work.kind) || work.execution == race.execution) continue;
    if (race.execution && is_on_any(work, race.execution->queues, prover)) continue;
    if (!meets(machine, work, race, region) || !is_credible(machine, work)) continue;
    race.pending = work;
    const ObjectId id = race.object;
    machine.report(std::move(race));
    machine.edit(id).pending.clear();
    return;
  }
}

void enqueue(Machine& machine, const Execution& execution, ObjectId id, Kind kind,
             const Region& region) {
  if (!execution.is_asynchronous) return;
  std::vector<Pending>& pending = machine.edit(id).pending;
  std::erase_if(pending, [&](const Pending& old) {
    return old.kind == kind && old.region == region && old.queues == execution.queues;
  });
  if (pending.size() >= limits::kMostPending) pending.erase(pending.begin());
  pending.push_back({kind, region, execution.queues, &execution});
  if (!llvm::is_contained(machine.state.busy, id)) machine.state.busy.push_back(id);
}

// Compilers pass a scalar by value if no clause names it and no kernel writes it.
bool is_passed_by_value(const Machine& machine, const Clause& clause, ObjectId id) {
  const std::vector<Pending>& pending = machine.look(id).pending;
  return clause.item->implicit && clause.item->private_to_iteration &&
         std::ranges::find(pending, Kind::kKernelWrite, &Pending::kind) == pending.end();
}

// `overwrites` says whether the act changes the bytes on that side, or only reads them.
void check_messages(Machine& machine, const Race& act, const Region& region, Side side,
                    bool overwrites) {
  std::vector<Message>& messages = machine.state.messages;
  const auto clash = llvm::find_if(messages, [&](const Message& message) {
    return message.object == act.object && message.side == side &&
           (message.is_incoming || overwrites) &&
           (act.act == Act::kTransfer ? meets_copy(machine, act.object, region, message.region)
                                      : share_a_byte(message.region, region, {}, machine.prover()));
  });
  if (clash == messages.end()) return;
  machine.report(UsedInFlight{act.site, act.act == Act::kTransfer, *clash});
  messages.erase(clash);
}

// One end of a routine's copy. What writes the host or reads the device is a copy to the host.
void queue_copy(Machine& machine, const Use& use) {
  const Race race{Act::kTransfer, use.site, use.object, machine.queued_copy};
  const bool on_host = use.side == Side::kHost;
  const bool to_host = on_host == use.writes;
  check(machine, race, use.region, {to_host ? Kind::kToDevice : Kind::kToHost});
  if (!on_host) check(machine, race, use.region, {Kind::kKernelWrite});
  if (!on_host && use.writes) check(machine, race, use.region, {Kind::kKernelRead});
  // The host's copy of mapped data is free while only the device's is in use.
  if (on_host || machine.look(use.object).home == Side::kDevice)
    enqueue(machine, *machine.queued_copy, use.object, to_host ? Kind::kToHost : Kind::kToDevice,
            use.region);
}

}  // namespace

void await(Machine& machine, const Execution& execution, const std::vector<Value>& awaited) {
  if (awaited.empty()) return;
  const Prover prover = machine.prover();
  order_after(machine, execution,
              [&](const Pending& work) { return is_on_any(work, awaited, prover); });
}

void await_all(Machine& machine, const Execution& execution) {
  order_after(machine, execution, [](const Pending&) { return true; });
}

void queue_use(Machine& machine, const Use& use) {
  if (machine.queued_copy) return queue_copy(machine, use);
  const Race race{use.writes ? Act::kWrite : Act::kRead, use.site, use.object, use.kernel};
  if (!use.kernel) {
    if (machine.is_shared(use.object)) check(machine, race, use.region, {Kind::kKernelWrite});
    if (machine.is_shared(use.object) && use.writes)
      check(machine, race, use.region, {Kind::kKernelRead});
    if (use.writes) check(machine, race, use.region, {Kind::kToDevice});
    check(machine, race, use.region, {Kind::kToHost});
    return;
  }
  check_messages(machine, race, use.region, Side::kDevice, use.writes);
  check(machine, race, use.region, {Kind::kToDevice});
  if (!machine.is_exclusive) check(machine, race, use.region, {Kind::kKernelWrite});
  if (use.writes) check(machine, race, use.region, {Kind::kToHost});
  if (use.writes && !machine.is_exclusive) check(machine, race, use.region, {Kind::kKernelRead});
  enqueue(machine, *use.kernel, use.object, use.writes ? Kind::kKernelWrite : Kind::kKernelRead,
          use.region);
}

void queue_transfer(Machine& machine, const Clause& clause, ObjectId id, const Region& region,
                    Side destination) {
  if (is_passed_by_value(machine, clause, id) || machine.is_shared(id)) return;
  const Race race{Act::kTransfer, machine.site(clause.item->span), id, clause.execution};
  const bool to_host = destination == Side::kHost;
  check_messages(machine, race, region, Side::kHost, to_host);
  check_messages(machine, race, region, Side::kDevice, !to_host);
  if (to_host) {
    check(machine, race, region, {Kind::kKernelWrite, Kind::kToDevice});
  } else {
    check(machine, race, region, {Kind::kKernelWrite, Kind::kKernelRead, Kind::kToHost});
  }
  enqueue(machine, *clause.execution, id, to_host ? Kind::kToHost : Kind::kToDevice, region);
}

void queue_unmap(Machine& machine, const Clause& clause, ObjectId id, const Region& region) {
  if (is_passed_by_value(machine, clause, id)) return machine.edit(id).pending.clear();
  if (machine.is_shared(id)) return;
  const auto message = llvm::find_if(machine.state.messages, [&](const Message& candidate) {
    return candidate.object == id && candidate.side == Side::kDevice;
  });
  if (message != machine.state.messages.end() && machine.look(id).mappings.size() == 1) {
    machine.report(UnmappedInFlight{clause, *message});
    machine.state.messages.erase(message);
  }
  check(machine, {Act::kUnmap, machine.site(clause.item->span), id, clause.execution}, region,
        {Kind::kKernelWrite, Kind::kKernelRead, Kind::kToHost, Kind::kToDevice});
}

void queue_free(Machine& machine, const Site& site, ObjectId id) {
  check(machine, {Act::kFree, site, id}, Region::anywhere(), {Kind::kToHost, Kind::kToDevice});
}

void queue_message(Machine& machine, const Message& message, bool blocks) {
  if (message.side == Side::kDevice) {
    const Race race{message.is_incoming ? Act::kWrite : Act::kRead, message.site, message.object};
    check(machine, race, message.region, {Kind::kKernelWrite, Kind::kToDevice});
    if (message.is_incoming) check(machine, race, message.region, {Kind::kKernelRead});
  }
  std::vector<Message>& messages = machine.state.messages;
  if (!blocks && messages.size() < limits::kMostPending && !llvm::is_contained(messages, message))
    messages.push_back(message);
}

Polynomial make_request(Machine& machine) {
  const Polynomial request = machine.lost();
  for (Message& message : machine.state.messages) {
    if (message.site.step && message.site.step->node == machine.step->node)
      message.request = request;
  }
  return request;
}

void complete(Machine& machine, const Value& request) {
  const auto is_awaited = [&](const Message& message) {
    return request.is_integer() && request.number != 0 && message.request == request.number;
  };
  if (std::erase_if(machine.state.messages, is_awaited) == 0) machine.state.messages.clear();
}

bool began_with(const Pending& work, const std::vector<Fact>& conditions) {
  return llvm::all_of(conditions, [&](const Fact& condition) {
    return llvm::is_contained(work.execution->before.facts, condition);
  });
}

std::vector<Pending> work_begun_on(const ObjectState& object, const std::vector<Fact>& path,
                                   const std::vector<Fact>& other) {
  if (object.pending.empty()) return {};
  std::vector<Fact> conditions = path;
  std::erase_if(conditions, [&](const Fact& fact) { return llvm::is_contained(other, fact); });
  std::vector<Pending> begun;
  for (const Pending& work : object.pending) {
    if (conditions.empty() || !began_with(work, conditions)) continue;
    unite(begun.emplace_back(work).guards, conditions);
  }
  return begun;
}

void keep_work(ObjectState& joined, const std::vector<Pending>& begun) {
  if (joined.may_be_present) return;
  for (const Pending& work : begun) {
    const auto is_like = [&](const Pending& kept) {
      return kept.kind == work.kind && !kept.guards.empty();
    };
    const auto is_twin = [&](const Pending& kept) {
      return kept.kind == work.kind && kept.execution->directive == work.execution->directive &&
             (kept.guards.empty() || kept.execution == work.execution);
    };
    if (llvm::none_of(joined.pending, is_twin) &&
        std::cmp_less(llvm::count_if(joined.pending, is_like), kMostWorkOfOnePath))
      joined.pending.push_back(work);
  }
}

}  // namespace ferry::analysis
