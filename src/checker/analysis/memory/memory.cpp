#include "checker/analysis/memory/memory.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"

namespace ferry::analysis {
namespace {

using Background = Contents::Background;
using ir::Scalar;

Value unknown_contents(SymbolId seed, const Loss* loss = nullptr) {
  return {.number = Polynomial::symbol(seed), .loss = loss};
}

bool is_pointer(const Value& value) {
  return value.points_somewhere() || value.kind == Value::Kind::kFunction;
}

// Reads one integer or address from an object's contents.
class Reader {
 public:
  Reader(Trace& trace, const State& state, const Value& address, std::int64_t size)
      : trace_(trace),
        symbols_(trace.symbols),
        prover_(symbols_, state.facts),
        address_(address),
        wanted_{address.number, size},
        fixed_offset_(symbols_.value_of(address.number)),
        loop_(std::max(symbols_.loop_of(address.number), address.selector)) {}

  Value read(const ObjectState& object, Scalar scalar) {
    const Contents& contents = object.contents;
    doubt_ = object.doubt;
    if (fixed_offset_) {
      const auto found = contents.cells.find(*fixed_offset_);
      if (found != contents.cells.end()) return from_cell(found->second, scalar);
    }
    return scalar == Scalar::kAddress ? read_address(contents) : read_integer(contents);
  }

 private:
  Value from_cell(const Contents::Cell& cell, Scalar scalar) {
    if (wanted_.size != cell.size) return {};
    if (cell.value.kind == Value::Kind::kUnknown && cell.value.number != 0) {
      return scalar == Scalar::kAddress ? foreign(cell.value.number, cell.value.loss)
                                        : element(cell.value.number);
    }
    Value value = cell.value;
    if (value.is_address()) value.selector = std::max(value.selector, address_.selector);
    return value;
  }

  Value read_integer(const Contents& contents) {
    for (const Contents::Spread& spread : llvm::reverse(contents.spreads)) {
      if (is_pointer(spread.value) || are_disjoint(spread.region, wanted_, prover_)) continue;
      if (spread.value.is_integer())
        return spread.region == wanted_ || spread.is_uniform ? spread.value : Value{};
      return element(spread.value.number);
    }
    if (!fixed_offset_ && !contents.cells.empty()) return {};
    if (fixed_offset_ && contents.background == Background::kZero) return Value::integer(0);
    return element(Polynomial::symbol(contents.seed));
  }

  Value read_address(const Contents& contents) {
    Value found{.kind = Value::Kind::kUnset};
    const auto consider = [&](Value value, bool has_offset) {
      if (!has_offset) value.number = Polynomial::symbol(symbols_.lost(loop_));
      value.selector = loop_;
      found = either(found, value, loop_, symbols_);
    };
    if (!fixed_offset_) {
      for (const auto& [offset, cell] : contents.cells) {
        if (is_pointer(cell.value) && !are_disjoint({offset, cell.size}, wanted_, prover_)) {
          consider(cell.value, !cell.value.is_address() || contents.cells.size() > 1);
        }
      }
    }
    bool is_scrambled = false;
    bool was_cleared = false;  // on some path
    for (const Contents::Spread& spread : contents.spreads) {
      if (are_disjoint(spread.region, wanted_, prover_)) continue;
      is_scrambled = true;
      if (is_pointer(spread.value)) consider(spread.value, spread.has_offset);
      was_cleared |= !is_pointer(spread.value) && spread.region == wanted_;
    }
    found.may_be_null |= was_cleared;
    if (found.kind != Value::Kind::kUnset) return found;
    if (was_cleared && contents.spreads.back().region == wanted_ &&
        contents.spreads.back().value.is_null())
      return Value::integer(0);
    if (contents.background == Background::kUnknown || is_scrambled) {
      return foreign(Polynomial::symbol(contents.seed), doubt_);
    }
    return contents.background == Background::kZero ? Value::integer(0) : found;
  }

  Value element(const Polynomial& seed) {
    const bool picks_member = trace_.objects[address_.object].is_family;
    if (picks_member || seed == 0) return {};
    return Value::integer(
        Polynomial::symbol(symbols_.derived(Symbol::Kind::kElement, seed, address_.number)));
  }

  // All the pointers in one member of an array's elements lead to one family.
  Value foreign(const Polynomial& seed, const Loss* loss) {
    const Polynomial offset = symbols_.fold(address_.number);
    const std::int64_t period = offset.term_divisor();
    const std::int64_t key =
        period ? -1 - (offset.constant_term() % period + period) % period : offset.constant_term();
    const bool is_family = period != 0 || trace_.objects[address_.object].is_family;
    const SymbolId pointer = symbols_.derived(Symbol::Kind::kElement, seed, key);
    Value value = Value::address(trace_.foreign(pointer, is_family, loss));
    value.may_be_null = true;
    value.selector = loop_;
    return value;
  }

  Trace& trace_;
  Symbols& symbols_;
  Prover prover_;
  const Value& address_;
  Region wanted_;
  std::optional<std::int64_t> fixed_offset_;
  LoopId loop_;
  const Loss* doubt_ = nullptr;
};

void add_spread(Machine& machine, ObjectId id, Contents::Spread added) {
  const Prover prover = machine.prover();
  Contents& contents = machine.edit(id).contents;
  const bool adds_pointer = is_pointer(added.value);
  std::erase_if(contents.cells, [&](const auto& entry) {
    const Region cell{entry.first, entry.second.size};
    // A pointer that is stored at an unknown subscript lands on no integer.
    if (!is_pointer(entry.second.value) && !adds_pointer)
      return !are_disjoint(cell, added.region, prover);
    return adds_pointer && added.region.is_exact() && covers(added.region, cell, prover);
  });
  std::erase_if(contents.spreads, [&](const Contents::Spread& old) {
    if (added.value.is_null() && old.region == added.region) return true;
    if (is_pointer(old.value) && !(adds_pointer && added.region.is_exact())) {
      return old == added;
    }
    return covers(added.region, old.region, prover);
  });
  contents.spreads.push_back(std::move(added));
  if (contents.spreads.size() <= limits::kMostSpreads) return;
  scramble(machine, id, Region::anywhere());
}

// Some of the pointers there have been cleared.
void allow_for_null(Machine& machine, ObjectId id, const Region& region) {
  const Prover prover = machine.prover();
  for (Contents::Spread& spread : machine.edit(id).contents.spreads) {
    if (spread.value.points_somewhere() && !are_disjoint(spread.region, region, prover))
      spread.value.may_be_null = true;
  }
}

void store_at_fixed_offset(Machine& machine, const Value& address, std::int64_t offset,
                           Contents::Cell cell) {
  auto& cells = machine.edit(address.object).contents.cells;
  if (machine.is_one_of_many(address)) {
    const Scalar scalar = is_pointer(cell.value) ? Scalar::kAddress : Scalar::kInteger;
    const Value old = peek(machine.trace, machine.state, address, cell.size, scalar);
    cell.value = either(old, cell.value, machine.innermost_loop(), machine.symbols);
  } else if (machine.trace.objects[address.object].is_family && cell.value.is_integer() &&
             machine.varies(cell.value.number)) {
    cell.value = {};
  }
  auto first = cells.lower_bound(offset);
  if (first != cells.begin()) {
    auto& [earlier_offset, earlier] = *std::prev(first);
    if (earlier_offset + earlier.size > offset) earlier.value = {};
  }
  cells.erase(first, cells.lower_bound(offset + cell.size));
  cells.emplace(offset, std::move(cell));
}

Value either_function(const Value& left, const Value& right) {
  const auto is_known = [](const Value& value) {
    return value.is_null() || !value.functions.empty();
  };
  if (!is_known(left) || !is_known(right)) return {};
  Value result{.kind = Value::Kind::kFunction,
               .side = std::max(left.side, right.side),
               .functions = left.functions};
  result.may_be_null = left.may_be_null || right.may_be_null || left.is_null() || right.is_null();
  for (const ir::Function* function : right.functions) {
    if (!llvm::is_contained(result.functions, function)) result.functions.push_back(function);
  }
  return result;
}

// Unknown numbers that nothing has read are as good as new ones.
bool is_unread_havoc(const Contents& contents, const Symbols& symbols) {
  if (contents.spreads.empty()) return false;
  const Contents::Spread& last = contents.spreads.back();
  return last.region == Region::anywhere() && last.value.kind == Value::Kind::kUnknown &&
         !symbols.has_elements(last.value.number) &&
         llvm::all_of(contents.cells,
                      [](const auto& entry) { return is_pointer(entry.second.value); });
}

// While a pass maps `blocks[k]`, the family's state is that block's, and not `blocks[k - 1]`'s.
bool is_of_another_pass(Machine& machine, const Value& slot, const Value& pointer) {
  if (machine.kernel || !pointer.is_address() || !machine.trace.objects[pointer.object].is_family)
    return false;
  ActiveLoop* loop = machine.find_loop(pointer.selector);
  if (!loop || !loop->sweeps || !machine.varies(slot.number)) return false;
  Polynomial& own =
      loop->slots.try_emplace({slot.object, pointer.object}, slot.number).first->second;
  if (!loop->walks_data) own = slot.number;
  return !machine.prover().equal(slot.number, own);
}

void copy_members(Machine& machine, const Value& to, const Value& from, const ir::Type& type) {
  using Kind = ir::Type::Kind;
  const ir::Program& program = machine.trace.program;
  if (type.kind == Kind::kInteger || type.kind == Kind::kPointer) {
    const Scalar scalar = type.kind == Kind::kPointer ? Scalar::kAddress : Scalar::kInteger;
    store(machine, to, type.size, load(machine, from, type.size, scalar));
  }
  for (const ir::Type::Member& member : type.members) {
    copy_members(machine, to.plus(member.offset), from.plus(member.offset),
                 program.type(member.type));
  }
  const ir::Type& element = program.type(type.element);
  if (type.kind != Kind::kArray || element.size == 0) return;
  for (std::int64_t at = 0; at < std::min(type.size, limits::kMostElements * element.size);
       at += element.size) {
    copy_members(machine, to.plus(at), from.plus(at), element);
  }
}

bool is_among_candidates(const Value& address) {
  return address.kind == Value::Kind::kAmbiguous && !address.loss;
}

Value load_from_each(Machine& machine, const Value& address, std::int64_t size, Scalar scalar) {
  std::vector<Value> parts;
  Value found{.kind = Value::Kind::kUnset};
  for (const ObjectId holder : address.candidates) {
    parts.push_back(peek(machine.trace, machine.state, address_in(address, holder), size, scalar));
    found = either(found, parts.back(), machine.innermost_loop(), machine.symbols);
  }
  if (!address.is_decisive || !is_among_candidates(found)) return found;
  // Each alternative may have brought blocks of its own.
  found.is_decisive = llvm::all_of(llvm::zip(address.candidates, parts), [&](const auto& entry) {
    const auto& [holder, part] = entry;
    return is_decisive(part) && llvm::all_of(found.candidates, [&](ObjectId id) {
             return !machine.trace.objects[id].is_family &&
                    (llvm::is_contained(part.targets(), id) ||
                     exclude_each_other(machine, id, holder));
           });
  });
  return found;
}

void store_in_each(Machine& machine, const Value& address, std::int64_t size, const Value& value) {
  for (const ObjectId holder : address.candidates) {
    const Value slot = address_in(address, holder);
    if (address.is_decisive) {
      store(machine, slot, size, value);
      continue;
    }
    Value old = peek(machine.trace, machine.state, slot, size,
                     is_pointer(value) ? Scalar::kAddress : Scalar::kInteger);
    store(machine, slot, size, either(old, value, machine.innermost_loop(), machine.symbols));
  }
}

}  // namespace

Value peek(Trace& trace, const State& state, const Value& address, std::int64_t size,
           Scalar scalar) {
  const ObjectState* object = address.is_address() ? trace.find(state, address.object) : nullptr;
  if (!object || scalar == Scalar::kOther) return Value::unknown(address.loss);
  if (object->is_lost) return Value::unknown(object->doubt);
  return Reader(trace, state, address, size).read(*object, scalar);
}

Value load(Machine& machine, const Value& address, std::int64_t size, Scalar scalar) {
  if (is_among_candidates(address) && scalar != Scalar::kOther)
    return narrow(machine, load_from_each(machine, address, size, scalar));
  if (address.kind != Value::Kind::kAmbiguous || scalar != Scalar::kAddress) {
    Value value = peek(machine.trace, machine.state, address, size, scalar);
    if (!is_of_another_pass(machine, address, value)) return narrow(machine, std::move(value));
    return {.kind = Value::Kind::kAmbiguous,
            .side = value.side,
            .may_be_null = value.may_be_null,
            .number = value.number,
            .candidates = {value.object}};
  }
  Value found = anywhere_else();
  for (const ObjectId candidate : address.candidates) {
    llvm::append_range(found.candidates, pointees(machine.look(candidate).contents));
  }
  std::ranges::sort(found.candidates);
  found.candidates.erase(llvm::unique(found.candidates), found.candidates.end());
  return found;
}

void store(Machine& machine, const Value& address, std::int64_t size, Value value) {
  if (is_among_candidates(address) && !machine.kernel &&
      (address.is_decisive || machine.symbols.value_of(address.number)))
    return store_in_each(machine, address, size, value);
  if (!address.is_address() || machine.look(address.object).is_lost) {
    const Loss* cause = address.is_address() ? machine.look(address.object).doubt : address.loss;
    const Loss loss = cause ? *cause
                            : Loss{address.candidates.empty() ? LossKind::kUnknownPointer
                                                              : LossKind::kOneOfSeveral};
    lose(machine, value, loss);
    for (const ObjectId candidate : address.candidates) {
      scramble(machine, candidate, Region::anywhere());
      if (is_pointer(value)) lose(machine, Value::address(candidate), loss);
    }
    return;
  }
  if (value.kind == Value::Kind::kUnknown) {
    value = unknown_contents(machine.symbols.lost(machine.innermost_loop()), value.loss);
  }
  const std::optional<std::int64_t> offset = machine.symbols.value_of(address.number);
  if (offset && machine.look(address.object).contents.cells.size() < limits::kMostCells) {
    store_at_fixed_offset(machine, address, *offset, {std::move(value), size});
    return;
  }
  const Region region = machine.swept({address.number, size});
  if (value.is_null() && size == sizeof(void*)) allow_for_null(machine, address.object, region);
  const bool has_offset = !machine.varies(value.number);
  if (!is_pointer(value) && (machine.varies(address.number) || !value.is_integer())) {
    value = unknown_contents(machine.symbols.lost(machine.innermost_loop()));
  }
  add_spread(machine, address.object, {region, std::move(value), has_offset});
}

void store_record(Machine& machine, const Value& address, std::int64_t size, Value value) {
  const bool is_uniform = address.is_address() && machine.varies(address.number) &&
                          value.is_integer() && !machine.varies(value.number) &&
                          !machine.look(address.object).is_lost;
  if (!is_uniform) return store(machine, address, size, std::move(value));
  const Region region = machine.swept({address.number, size});
  const Value old = load(machine, address, size, Scalar::kInteger);
  const bool had_another = old.is_integer() && old != value && !is_opaque(machine.symbols, old);
  if (had_another) return store(machine, address, size, std::move(value));
  if (value.is_null() && old.points_somewhere()) allow_for_null(machine, address.object, region);
  add_spread(machine, address.object, {region, std::move(value), true, true});
}

bool is_opaque(const Symbols& symbols, const Value& value) {
  if (!value.is_integer()) return true;
  const std::optional<SymbolId> id = value.number.as_symbol();
  return id &&
         (symbols[*id].kind == Symbol::Kind::kElement || symbols[*id].kind == Symbol::Kind::kLost);
}

void scramble(Machine& machine, ObjectId id, const Region& region) {
  if (machine.look(id).is_lost || is_unread_havoc(machine.look(id).contents, machine.symbols))
    return;
  const SymbolId seed = machine.symbols.input(machine.innermost_loop());
  if (region != Region::anywhere()) {
    add_spread(machine, id, {region, unknown_contents(seed)});
    return;
  }
  Contents& contents = machine.edit(id).contents;
  std::erase_if(contents.cells, [](const auto& entry) { return !is_pointer(entry.second.value); });
  std::erase_if(contents.spreads, [](const auto& spread) { return !is_pointer(spread.value); });
  contents.spreads.push_back({region, unknown_contents(seed)});
  if (contents.spreads.size() > limits::kMostSpreads)
    lose(machine, Value::address(id), {LossKind::kCapacity});
}

void copy_contents(Machine& machine, const Value& to, const Value& from, const Polynomial& bytes,
                   ir::Id type) {
  for (const ObjectId id : to.targets())
    scramble(machine, id, to.loss ? Region::anywhere() : machine.swept({to.number, bytes}));
  if (type != 0) {
    copy_members(machine, to, from, machine.trace.program.type(type));
    return;
  }
  for (const ObjectId source : from.targets()) {
    for (const ObjectId pointee : pointees(machine.look(source).contents)) {
      lose(machine, Value::address(pointee), {LossKind::kUnknownPointer});
    }
  }
}

Value anywhere_else() {
  static const Loss loss{LossKind::kOneOfSeveral};
  return {.kind = Value::Kind::kAmbiguous, .loss = &loss};
}

Value either(const Value& left, const Value& right, LoopId loop, Symbols& symbols) {
  if (left == right || right.kind == Value::Kind::kUnset) return left;
  if (left.kind == Value::Kind::kUnset) return right;
  const auto either_number = [&] {
    if (Prover(symbols).equal(left.number, right.number)) return left.number;
    return Polynomial::symbol(
        symbols.add({.left = left.number, .right = right.number, .loop = loop}));
  };
  if (left.is_integer() && right.is_integer()) return Value::integer(either_number());
  if (!left.functions.empty() || !right.functions.empty()) return either_function(left, right);
  if (!left.points_somewhere() && !right.points_somewhere())
    return Value::unknown(left.loss ? left.loss : right.loss);

  Value result = left.is_null() ? right : left;
  result.may_be_null = left.may_be_null || right.may_be_null || left.is_null() || right.is_null();
  result.is_decisive = false;
  result.null_test.reset();
  if (left.is_null() || right.is_null()) return result;
  if (left.is_address() && right.is_address() && left.object == right.object &&
      left.side == right.side) {
    result.number = either_number();
    result.selector = std::max(left.selector, right.selector);
    return result;
  }
  result = {.kind = Value::Kind::kAmbiguous,
            .side = std::max(left.side, right.side),
            .may_be_null = result.may_be_null};
  const auto is_pinned_down = [](const Value& value) {
    return value.points_somewhere() && !value.loss;
  };
  if (!is_pinned_down(left) || !is_pinned_down(right)) result.loss = anywhere_else().loss;
  if (!result.loss) result.number = either_number();
  std::ranges::set_union(left.targets(), right.targets(), std::back_inserter(result.candidates));
  return result;
}

void for_each_differing_cell(
    Trace& trace, ObjectId id, const State& left, const State& right,
    llvm::function_ref<void(std::int64_t, std::int64_t, const Value&, const Value&)> visit) {
  const auto& left_cells = trace.find(left, id)->contents.cells;
  const auto& right_cells = trace.find(right, id)->contents.cells;
  const auto implied = [&](const State& state, std::int64_t offset, const Contents::Cell& like) {
    const auto scalar = is_pointer(like.value) ? ir::Scalar::kAddress : ir::Scalar::kInteger;
    return peek(trace, state, Value::address(id).plus(offset), like.size, scalar);
  };
  for (const auto& [offset, cell] : left_cells) {
    const auto other = right_cells.find(offset);
    if (other == right_cells.end()) {
      visit(offset, cell.size, cell.value, implied(right, offset, cell));
    } else if (other->second != cell) {
      visit(offset, cell.size, cell.value, other->second.value);
    }
  }
  for (const auto& [offset, cell] : right_cells) {
    if (!left_cells.contains(offset))
      visit(offset, cell.size, implied(left, offset, cell), cell.value);
  }
}

std::vector<ObjectId> moved_pointers(const Trace& trace, const State& left, const State& right) {
  std::vector<ObjectId> blocks;
  left.objects.for_each_difference(right.objects, [&](ObjectId id) {
    const ObjectState* first = trace.find(left, id);
    const ObjectState* second = trace.find(right, id);
    if (!first || !second) return;
    for (const auto& [offset, cell] : first->contents.cells) {
      const auto other = second->contents.cells.find(offset);
      if (!cell.value.is_address() || other == second->contents.cells.end()) continue;
      if (other->second.value.is_address() && other->second.value.object != cell.value.object)
        blocks.push_back(cell.value.object);
    }
  });
  return blocks;
}

std::vector<ObjectId> pointees(const Contents& contents) {
  std::vector<ObjectId> found;
  for (const auto& [offset, cell] : contents.cells) llvm::append_range(found, cell.value.targets());
  for (const auto& spread : contents.spreads) llvm::append_range(found, spread.value.targets());
  return found;
}

std::vector<ObjectId> reachable(const Machine& machine, std::vector<ObjectId> roots) {
  std::vector<ObjectId> found;
  llvm::DenseSet<ObjectId> seen;
  while (!roots.empty()) {
    const ObjectId id = roots.back();
    roots.pop_back();
    if (!seen.insert(id).second) continue;
    found.push_back(id);
    llvm::append_range(roots, pointees(machine.look(id).contents));
  }
  return found;
}

}  // namespace ferry::analysis
