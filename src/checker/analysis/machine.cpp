#include "checker/analysis/machine.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/ir/build.h"

namespace ferry::analysis {
namespace {

bool may_be_fault(const Event& event) {
  return std::visit(
      []<typename Kind>(const Kind&) {
        return !llvm::is_one_of<Kind, Use, Named, Mapped, Unmapped, Transferred, Privatized,
                                Forgotten, Unjudged>::value;
      },
      event);
}

}  // namespace

const ObjectState& Machine::look(ObjectId id) const {
  static const ObjectState dead{.is_lost = true, .may_be_present = true};
  const ObjectState* found = trace.find(state, id);
  return found ? *found : dead;
}

// A scalar is set before it is read, so the scalars of one loop can share a name for their garbage.
SymbolId Machine::seed_for(ObjectId id, const std::optional<Polynomial>& size) {
  const bool is_scalar = trace.objects[id].kind == Object::Kind::kLocal && size &&
                         size->is_constant() && size->constant_term() <= ir::kPointerSize;
  if (!is_scalar) return symbols.lost(innermost_loop());
  if (!scalar_seed_ || symbols[*scalar_seed_].loop != innermost_loop())
    scalar_seed_ = symbols.lost(innermost_loop());
  return *scalar_seed_;
}

ObjectState& Machine::begin_life(ObjectId id, std::optional<Polynomial> size, bool zeroed) {
  using Background = Contents::Background;
  const Contents contents{.background = zeroed ? Background::kZero : Background::kUnset,
                          .seed = seed_for(id, size)};
  return state.objects.set(id,
                           {.born = tick(), .home = side(), .size = size, .contents = contents});
}

LoopId Machine::begin_loop(bool sweeps) {
  loops.push_back({.id = ++last_loop_, .step = step, .sweeps = sweeps});
  return last_loop_;
}

ActiveLoop* Machine::find_loop(LoopId id) {
  const auto found = std::ranges::find(loops, id, &ActiveLoop::id);
  return found == loops.end() ? nullptr : &*found;
}

bool Machine::is_sweeping(LoopId id) const {
  const auto found = std::ranges::find(loops, id, &ActiveLoop::id);
  return found != loops.end() && found->sweeps;
}

const ActiveLoop* Machine::outermost_sweep() const {
  const auto found = std::ranges::find(loops, true, &ActiveLoop::sweeps);
  return found == loops.end() ? nullptr : &*found;
}

bool Machine::varies(const Polynomial& polynomial) const {
  return polynomial.any_symbol([this](SymbolId id) { return varies(id); });
}

Polynomial Machine::rank() {
  if (!rank_)
    rank_ = symbols.add(
        {.kind = Symbol::Kind::kInput, .lowest = 0, .is_free = true, .option = ir::kRank});
  return Polynomial::symbol(*rank_);
}

Region Machine::swept(const Region& once) const {
  return sweep(once, [this](SymbolId id) { return varies(id); }, state.facts, symbols);
}

bool Machine::is_one_of_many(const Value& address) const {
  return trace.objects[address.object].is_family && !is_sweeping(address.selector);
}

bool Machine::is_shared(ObjectId id) const {
  const ir::Program& program = trace.program;
  if ((!program.shares_memory() && !program.shares_heap()) || look(id).home == Side::kDevice)
    return false;
  const Object& object = trace.objects[id];
  if (program.shares_memory() || object.kind == Object::Kind::kHeap ||
      object.kind == Object::Kind::kForeign)
    return true;
  // Fortran's automatic arrays are allocated too.
  const ir::Variable* variable = object.kind == Object::Kind::kLocal ? object.variable : nullptr;
  if (!variable || program.type(variable->type).kind != ir::Type::Kind::kArray) return false;
  return program.type(variable->type).size == 0 &&
         program.reader_of(variable->span.file).language != ir::Language::kC;
}

bool Machine::infers_mappings(const Execution& execution) const {
  const Step* at = execution.site.step;
  return at && execution.directive->model == ir::Model::kOpenAcc &&
         trace.program.unit(at->function->unit).infers_mappings;
}

void Machine::assume(Fact fact) {
  std::vector<Fact>& facts = state.facts;
  if (facts.size() >= limits::kMostFacts) {
    const auto oldest = std::ranges::find(facts, false, &Fact::is_choice);
    facts.erase(oldest == facts.end() ? facts.begin() : oldest);
  }
  facts.push_back(fact);
}

std::vector<Fact> Machine::choices() const {
  std::vector<Fact> choices;
  for (const Fact& fact : state.facts) {
    if (fact.is_choice && !varies(fact.subject)) choices.push_back(fact);
  }
  return choices;
}

bool Machine::is_feasible(std::vector<Fact> guards) const {
  llvm::append_range(guards, choices());
  if (premise) guards.push_back(*premise);
  return have_witness(guards, state.facts, symbols, [this](LoopId id) {
    return std::ranges::find(loops, id, &ActiveLoop::id) != loops.end();
  });
}

const Loss* Machine::keep(Loss loss) {
  for (const Step* at = step; at; at = at->outer) {
    if (!loss.span) loss.span = at->node->span;
    if (at->function->origin == ir::Function::Origin::kProgram && loss.span) break;
    loss.span = {};
  }
  return trace.keep(loss);
}

void Machine::choose_callee() {
  const Polynomial choice = lost();
  callee_choices_.insert(choice);
  assume({choice});
}

std::size_t Machine::count_callee_choices(std::vector<Fact> guards) const {
  llvm::append_range(guards, choices());
  std::set<Polynomial> made;
  for (const Fact& guard : guards) {
    if (callee_choices_.contains(guard.subject)) made.insert(guard.subject);
  }
  return made.size();
}

void Machine::record(Event event) {
  if (const auto* forgotten = std::get_if<Forgotten>(&event)) {
    if (!just_forgotten_.insert(forgotten->object).second) return;
  } else if (const std::optional<ObjectId> subject = object_of(event)) {
    just_forgotten_.erase(*subject);
  }
  if (std::holds_alternative<Transferred>(event)) ++transfers;
  if (may_be_fault(event)) ++faults;
  trace.events.push_back(std::make_unique<Event>(std::move(event)));
}

void Machine::record(const Unjudged& access) {
  Unjudged*& known = unjudged_[{access.loss, access.site.span, access.is_suspect}];
  if (!known) {
    record(Event(access));
    known = &std::get<Unjudged>(*trace.events.back());
  }
  known->last = access.site.time;
}

// The site has no text, since a loop or a call is not the name of any data.
void Machine::record_gap(const Loss* loss, bool is_suspect) {
  ir::Span start = loss->span;
  start.end = start.begin;
  record(Unjudged{loss, site(start), Side::kHost, is_suspect});
}

void Machine::withdraw_events(std::size_t first, bool keeps_unjudged) {
  const auto goes = [&](const std::unique_ptr<Event>& event) {
    const auto* access = std::get_if<Unjudged>(event.get());
    if (const auto* forgotten = std::get_if<Forgotten>(event.get()))
      just_forgotten_.erase(forgotten->object);
    if (access && !keeps_unjudged)
      unjudged_.erase({access->loss, access->site.span, access->is_suspect});
    return !access || !keeps_unjudged;
  };
  auto& events = trace.events;
  events.erase(std::remove_if(events.begin() + first, events.end(), goes), events.end());
}

void Machine::report(Event event) {
  const std::optional<ObjectId> subject = object_of(event);
  if (subject && is_ruled_out(look(*subject), state.facts, symbols)) return;
  if (held_faults) return held_faults->push_back(std::move(event));
  // One option may choose the callees of two calls, so that this pair of them never runs.
  const auto* read = std::get_if<OutdatedRead>(&event);
  if (read && count_callee_choices(read->mark.guards) > 1) {
    const Use& use = read->use;
    return record(Unjudged{keep({LossKind::kUnknownCallee}), use.site, use.side, true});
  }
  // A scenario has already made one free choice, and a second might contradict it.
  if (!is_scenario_ || choices().empty() || is_feasible({})) record(std::move(event));
}

}  // namespace ferry::analysis
