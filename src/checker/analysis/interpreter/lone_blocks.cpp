#include "checker/analysis/interpreter/lone_blocks.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

bool is_single_block(const Machine& machine, ObjectId id) {
  const Object& object = machine.trace.objects[id];
  return object.kind == Object::Kind::kHeap && !object.is_family;
}

void add_condition(ObjectState& object, const Fact& condition) {
  std::vector<Fact>& conditions = object.exists_if;
  if (llvm::is_contained(conditions, condition)) return;
  // The first ones are those under which it was made.
  if (conditions.size() >= limits::kMostConditions)
    conditions.erase(conditions.begin() + limits::kMostConditions / 2);
  conditions.push_back(condition);
}

// The number, if it is known wherever the object exists.
std::optional<std::int64_t> value_given(const ObjectState& object, const Polynomial& number,
                                        const Symbols& symbols) {
  for (const Fact& condition : object.exists_if) {
    const auto value = condition.relation == Fact::Relation::kZero
                           ? symbols.value_of(number - condition.subject)
                           : std::nullopt;
    if (value) return value;
  }
  return symbols.value_of(number);
}

}  // namespace

Path::Path(const Machine& machine, const State& state, const State& other,
           llvm::ArrayRef<ObjectId> changed)
    : machine_(machine), state_(state) {
  for (const Fact& fact : state.facts) {
    if (!llvm::is_contained(other.facts, fact)) own_facts_.push_back(fact);
  }
  for (const ObjectId id : changed) {
    const ObjectState* object = machine.trace.find(state, id);
    if (!object || object->is_freed) gone_.insert(id);
  }
}

bool Path::has(ObjectId id) const {
  const ObjectState* object = gone_.contains(id) ? nullptr : find(id);
  return object && !object->is_freed && !is_ruled_out(*object, own_facts_, machine_.symbols);
}

Value Path::resolve(Value pointer) const {
  const auto is_absent = [&](ObjectId id) { return !has(id); };
  if (pointer.null_test) {
    const std::optional<bool> is_set =
        Prover(machine_.symbols, own_facts_).decide({Polynomial::symbol(*pointer.null_test)});
    if (is_set == false) return Value::integer(0);
    if (is_set) pointer.may_be_null = false;
  }
  return narrow(std::move(pointer), is_absent);
}

void Path::keep(ObjectId id, const ObjectState& object, const Path& other, State& joined) const {
  const bool is_block = is_single_block(machine_, id);
  if (!is_block && object.marks.empty() && joined.objects.find(id) == &object) return;
  const ObjectState* rival = other.find(id);
  const bool is_freed_there = rival && rival->is_freed;
  ObjectState& kept = joined.objects.set(id, object);
  kept.may_be_freed |= is_freed_there;
  if (!other.gone_.contains(id)) return;  // its conditions already tell the paths apart
  for (Mark& mark : kept.marks) {
    if (mark.is_spared) continue;
    std::erase_if(mark.guards,
                  [&](const Fact& guard) { return llvm::is_contained(own_facts_, guard); });
  }
  if (!is_block) return;
  for (const Fact& fact : own_facts_) add_condition(kept, fact);
}

Value join_pointers(Machine& machine, const Path& left, const Value& first, const Path& right,
                    const Value& second, Existence& learnt) {
  const Value one = left.resolve(first);
  const Value other = right.resolve(second);
  Value joined = either(one, other, machine.innermost_loop(), machine.symbols);
  const std::vector<ObjectId> blocks = joined.targets();
  const auto holds_on = [&](const Path& path, const Value& pointer) {
    return is_decisive(pointer) && llvm::all_of(blocks, [&](ObjectId id) {
             return is_single_block(machine, id) &&
                    (llvm::is_contained(pointer.targets(), id) || !path.has(id));
           });
  };
  if (blocks.empty() || joined.loss || is_decisive(joined) || !holds_on(left, one) ||
      !holds_on(right, other))
    return joined;
  joined.is_decisive = true;
  if (!joined.may_be_null) return joined;
  joined.null_test = machine.symbols.add({.loop = machine.innermost_loop(), .is_null_test = true});
  for (const ObjectId id : blocks)
    learnt.emplace_back(id, Fact{Polynomial::symbol(*joined.null_test)});
  return joined;
}

void Path::link_to_class(const Value& pointer, const Value& own_class, const Path& other,
                         const Polynomial& joined_class, Existence& learnt) const {
  if (!own_class.is_integer() || !is_decisive(pointer)) return;
  for (const ObjectId id : pointer.targets()) {
    if (!has(id) || other.has(id) || !is_single_block(machine_, id)) continue;
    if (const auto known = value_given(*find(id), own_class.number, machine_.symbols))
      learnt.emplace_back(id, Fact{joined_class - *known, Fact::Relation::kZero});
  }
}

void add_conditions(State& state, const Existence& learnt) {
  for (const auto& [id, condition] : learnt) {
    if (const ObjectState* object = state.objects.find(id))
      add_condition(state.objects.edit(id, *object), condition);
  }
}

}  // namespace ferry::analysis
