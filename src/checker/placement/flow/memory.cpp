#include "checker/placement/flow/memory.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/ir/build.h"

namespace ferry::placement {

using Kind = Store::Kind;

State Memory::append(State state, Store store) {
  store.time = symbols_.tick();
  store.previous = state;
  store.histories = state->histories;
  if (!store.premises) store.premises = state->premises;
  Store& added = stores_.emplace_back(std::move(store));
  for (const Target& target : added.targets) {
    const History* const* earlier = added.histories.lookup(target.object);
    const History& history = histories_.emplace_back(&added, earlier ? *earlier : nullptr);
    added.histories = maps_.add(added.histories, target.object, &history);
  }
  return &added;
}

State Memory::store(State state, const Polynomial& address, std::int64_t size,
                    const Polynomial& value, bool is_pointer) {
  if (const std::optional<SymbolId> held =
          is_pointer ? symbols_.base_of(value) : value.as_symbol()) {
    std::vector<Polynomial>& holders = symbols_[*held].holders;
    if (holders.empty() || holders.back() != address) holders.push_back(address);
  }
  return append(state,
                {Kind::kValue, address, symbols_.targets_of(address), size, value, is_pointer});
}

State Memory::begin_life(State state, const Polynomial& address, bool is_zeroed) {
  return append(state, {is_zeroed ? Kind::kZeroed : Kind::kFresh, address,
                        symbols_.targets_of(address), kFar});
}

State Memory::havoc(State state, const Targets& targets, std::int64_t size) {
  return targets.empty() ? state : append(state, {.targets = targets, .size = size});
}

State Memory::havoc(State state, const Writes& writes) {
  for (const Write& write : writes)
    state = havoc(state, Targets(write.target.object, write.target.offsets), write.size);
  return state;
}

// It is a store to nothing, so a join leaves it behind.
State Memory::assume_positive(State state, const Polynomial& number) {
  if (number.is_constant()) return state;
  return append(state, {.premises = &premises_.emplace_back(number, state->premises)});
}

bool Memory::may_reach(const Store& store, const Polynomial& address, const Targets& targets,
                       std::int64_t size) const {
  if (!store.address) return may_overlap(store.targets, store.size, targets, size);
  const std::optional<SymbolId> base = symbols_.base_of(address);
  const std::optional<SymbolId> other = symbols_.base_of(*store.address);
  if (store.kind == Kind::kFresh || store.kind == Kind::kZeroed) return base == other;
  if (base && other && base != other && symbols_[*base].is_storage() &&
      symbols_[*other].is_storage())
    return false;
  if (const auto gap = symbols_.difference(address, *store.address))
    return *gap < store.size && -*gap < size;
  return may_overlap(store.targets, store.size, targets, size);
}

State Memory::latest_store(State state, const Polynomial& address, std::int64_t size) const {
  const Targets targets = symbols_.targets_of(address);
  State latest = nullptr;
  for (const Target& target : targets) {
    const History* const* first = state->histories.lookup(target.object);
    for (const History* past = first ? *first : nullptr; past; past = past->earlier) {
      if (latest && past->store->time <= latest->time) break;
      if (may_reach(*past->store, address, targets, size)) latest = past->store;
    }
  }
  return latest;
}

Polynomial Memory::load(State state, const Polynomial& address, std::int64_t size,
                        bool is_pointer) {
  const Targets targets = symbols_.targets_of(address);
  // Code that is not followed can change an escaped object at any time.
  const bool is_followed = !targets.empty() && llvm::none_of(targets, [&](const Target& target) {
    return pointers_.objects[target.object].has_escaped &&
           (is_pointer || pointers_.objects[target.object].kind != Object::Kind::kVariable);
  });
  if (!is_followed)
    return is_pointer ? symbols_.pointer(pointers_.load(targets)) : symbols_.unknown();
  const State latest = latest_store(state, address, size);
  if (latest && latest->kind == Kind::kZeroed) return 0;
  if (latest && latest->kind == Kind::kValue && latest->is_pointer == is_pointer &&
      symbols_.are_equal(*latest->address, address))
    return latest->value;
  const auto [entry, is_new] = loaded_.try_emplace({address, latest, is_pointer});
  if (!is_new) return entry->second;
  return entry->second =
             symbols_.add({.kind = Symbol::Kind::kLoaded,
                           .since = std::max(latest ? latest->time : 0, symbols_.since(address)),
                           .operands = {address},
                           .holders = {address},
                           .is_address = is_pointer,
                           .targets = is_pointer ? pointers_.load(targets) : Targets()});
}

Polynomial Memory::load_pointer(State state, const Polynomial& address) {
  return load(state, address, ir::kPointerSize, true);
}

// Goes back to where the two part, and makes again each store that either has made since.
State Memory::join(State left, State right) {
  std::vector<State> stores;
  State common = left;
  for (State other = right; common != other;) {
    State& later = common->time > other->time ? common : other;
    stores.push_back(later);
    later = later->previous;
  }
  std::set<std::pair<Polynomial, std::int64_t>> addresses;
  std::set<Write> unknowns;
  std::vector<Store> agreed;
  for (const State made : llvm::reverse(stores)) {
    if (made->kind == Kind::kFresh || made->kind == Kind::kZeroed) continue;
    if (!made->address) {
      for (const Target& target : made->targets) unknowns.insert({target, made->size});
    } else if (addresses.emplace(*made->address, made->size).second) {
      const Polynomial value = load(left, *made->address, made->size, made->is_pointer);
      const bool agrees = value == load(right, *made->address, made->size, made->is_pointer);
      agreed.push_back({agrees ? Kind::kValue : Kind::kUnknown, made->address, made->targets,
                        made->size, value, made->is_pointer});
    }
  }
  common = havoc(common, unknowns);
  for (Store& store : agreed) common = append(common, std::move(store));
  return common;
}

}  // namespace ferry::placement
