// Blocks and variables: how they begin, move and end.
#include <llvm/ADT/Hashing.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/alternatives.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Node;

// libferry itself unmaps storage that has ended.
bool is_left_to_library(const ObjectState& block) {
  if (block.mappings.size() != 1 || !block.pending.empty()) return false;
  const Mapping& mapping = block.mappings.front();
  return mapping.graphs > 0 && mapping.graphs == mapping.dynamic + mapping.structured;
}

// The values of a block that moves are still wanted, so the device must not be ahead.
bool can_move(const ObjectState& block) {
  return is_left_to_library(block) &&
         std::ranges::find(block.marks, Mark::Kind::kDeviceNewer, &Mark::kind) == block.marks.end();
}

// A size that is read anew at each call has a new symbol each time, so a saved block keeps its first.
Polynomial lasting_size(Machine& machine, ObjectId id, const std::optional<Polynomial>& size) {
  const std::optional<Polynomial> first = machine.look(id).size;
  if (!first && size) return *size;
  const Prover prover = machine.prover();
  if (first && size && prover.equal(*first, *size)) return *size;
  if (first && size && (prover.less(*first, *size) || prover.less(*size, *first))) return *size;
  machine.trace.objects[id].has_assumed_size = true;
  return first ? *first : Polynomial::symbol(machine.symbols.lost(0));
}

}  // namespace

// In `if (is_first) allocate(work(n))`, any call in any pass of a loop may be the first to get there.
// A new block for each would keep the loop from settling. But a saved variable has one block at a
// time, so one object serves for all. Returns nothing if the last block lives on elsewhere.
std::optional<ObjectId> Interpreter::saved_block(const Node& node, Object object) {
  if (node.operands.size() < 2) return std::nullopt;
  const Value held = evaluate(node[1]);
  if (const auto last = saved_blocks_.find(&node); last != saved_blocks_.end()) {
    const ObjectId id = last->second;
    const ObjectState* block = machine_.state.objects.find(id);
    const bool is_gone = !block || block->is_freed;
    if (is_gone ? !machine_.loops.empty() : held.is_address() && held.object == id) {
      std::erase(machine_.state.freed, Freed{id});
      return id;
    }
    if (!is_gone) return std::nullopt;
  }
  object.is_family = false;
  object.is_saved = true;
  return saved_blocks_[&node] = machine_.trace.add(std::move(object));
}

// Every round over a loop must meet the same family, or the rounds would never agree.
ObjectId Interpreter::family(const Node& node, const Object& object) {
  llvm::hash_code context = llvm::hash_value(&node);
  for (const Step* step = machine_.step; step; step = step->outer)
    context = llvm::hash_combine(context, step->node);
  const auto [entry, is_new] = families_.try_emplace({machine_.outermost_sweep()->id, context});
  if (is_new) entry->second = machine_.trace.add(object);
  return entry->second;
}

Value Interpreter::allocate(const Node& node) {
  const Value bytes = evaluate(node[0]);
  const Object object{.kind = Object::Kind::kHeap,
                      .is_family = machine_.outermost_sweep() != nullptr,
                      .made_at = machine_.site(node.span)};
  std::optional<Polynomial> size;
  if (bytes.is_integer() && !machine_.varies(bytes.number)) size = bytes.number;
  if (size) machine_.symbols.use_as_size(*size);
  ObjectId id = 0;
  if (const std::optional<ObjectId> saved = saved_block(node, object)) {
    id = *saved;
    size = lasting_size(machine_, id, size);
  } else {
    id = object.is_family ? family(node, object) : machine_.trace.add(object);
  }
  ObjectState& state = machine_.begin_life(id, size, node.has(ir::kZeroed));
  Value address = Value::address(id, node.has(ir::kDeviceMemory) ? Side::kDevice : machine_.side());
  state.home = address.side;
  address.selector = machine_.innermost_loop();
  if (node.has(ir::kDeviceMemory)) {
    address.origin =
        machine_.remember({.kind = Origin::Kind::kRuntime, .site = object.made_at, .target = id});
  }
  return address;
}

// A block that moves while nothing maps it might as well have stayed.
Value Interpreter::resize(const Node& node) {
  const Value address = evaluate(node[0]);
  const Polynomial bytes = number(node[1]);
  for (const ObjectId id : address.targets()) {
    if (!machine_.state.is_live || machine_.look(id).is_lost) continue;
    const std::optional<Polynomial> size = machine_.look(id).size;
    const bool is_single = address.is_address() && !machine_.is_one_of_many(address);
    const bool keeps_room = node.has(ir::kPerhaps);
    if (is_single && keeps_room && size && machine_.prover().at_most(bytes, *size)) continue;
    const bool moves =
        is_single &&
        (!keeps_room || (size && machine_.prover().at_most(*size, bytes)) || size == 0);
    if (moves && !can_move(machine_.look(id))) end_storage(machine_, id, node.span, true);
    if (!machine_.look(id).mappings.empty())
      forget_presence(machine_, id, {moves ? LossKind::kNone : LossKind::kSomePaths, node.span});
    machine_.symbols.use_as_size(bytes);
    const bool is_known = moves && !machine_.varies(bytes);
    machine_.edit(id).size = is_known ? std::optional(bytes) : std::nullopt;
    if (is_known) machine_.trace.objects[id].made_at = machine_.site(node.span);
  }
  return address;
}

void Interpreter::free(const Node& node) {
  const Value address = evaluate(node[0]);
  if (!machine_.state.is_live) return;
  if (!has_alternatives(address)) return free(address, node);
  act_on_alternatives(machine_, address.candidates, node.span, [&] {
    for (const ObjectId id : address.candidates) free(address_in(address, id), node);
  });
}

void Interpreter::free(const Value& address, const Node& node) {
  // A forced choice says nothing of the earlier one under which the block was made.
  const bool is_doubtful =
      node.has(ir::kPerhaps) || (address.may_be_null && machine_.is_scenario());
  if (!address.is_address() || machine_.is_one_of_many(address) || is_doubtful) {
    for (const ObjectId id : address.targets()) {
      if (is_present(machine_, id, Region::anywhere()) != false)
        forget_presence(machine_, id, {LossKind::kOneOfSeveral, node.span});
      if (!machine_.look(id).is_lost) machine_.edit(id).size.reset();
    }
    return;
  }
  if (address.side == Side::kDevice && !machine_.kernel && !node.has(ir::kDeviceMemory)) {
    touch(machine_, {address, {address.number, 1}, node.span, Side::kHost, true});
    return;
  }
  if (!is_left_to_library(machine_.look(address.object)))
    end_storage(machine_, address.object, node.span, true);
  const ObjectState& block = machine_.look(address.object);
  const bool is_family = machine_.trace.objects[address.object].is_family;
  if (block.may_be_present && block.mappings.empty() && !is_family) {
    std::vector<Freed>& freed = machine_.state.freed;
    if (freed.size() >= limits::kMostFreed) freed.erase(freed.begin());
    freed.push_back({address.object, machine_.site(node.span)});
  }
  // Its contents stay, for code that unmaps members just after it frees their parent.
  forget_presence(machine_, address.object, {});
  if (machine_.look(address.object).is_lost) return;
  machine_.edit(address.object).size.reset();
  machine_.edit(address.object).is_freed = !is_family;
}

void Interpreter::end_life(const Node& node) {
  const ObjectId id = stack_.local(node[0].value);
  if (!machine_.state.objects.find(id)) return;
  evaluate(node[1]);
  if (!machine_.state.is_live) return;
  const bool program_ends = frame().function->is_entry && machine_.loops.empty();
  if (!program_ends && machine_.look(id).was_mapped && !is_left_to_library(machine_.look(id)))
    end_storage(machine_, id, node.span, false);
  machine_.state.objects.erase(id);
}

}  // namespace ferry::analysis
