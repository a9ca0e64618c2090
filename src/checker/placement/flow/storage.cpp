// The walker's loads, stores, allocations and frees, and the events that they make.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/ir/build.h"
#include "checker/placement/flow/regions.h"
#include "checker/placement/flow/walker.h"
#include "checker/placement/limits.h"

namespace ferry::placement {

using ir::Node;
using ir::Op;
using ir::Scalar;
using Kind = Event::Kind;

Polynomial Walker::change_storage(const Node& node) {
  switch (node.op) {
    case Op::kLoad:
      return load(node, evaluate(node[0]));
    case Op::kPrevious:
      return load(node, stored_to_);
    case Op::kStore:
      return store(node);
    case Op::kRead:
    case Op::kWrite:
      return access_bytes(node);
    case Op::kCopy: {
      const Polynomial to = evaluate(node[0]);
      const Polynomial from = evaluate(node[1]);
      copy(to, from, evaluate(node[2]), node.value, node.span);
      return to;
    }
    case Op::kDeclare: {
      call_->living.insert(node[0].value);
      const Polynomial address = evaluate(node[0]);
      // The size of a type is no number of the user's, so it is never written out.
      const Polynomial bytes = evaluate(node[1]);
      begin_life(address, bytes.is_constant() ? symbols_.stored(bytes, nullptr) : bytes,
                 node.has(ir::kZeroed), frame().function->variables[node[0].value].span);
      return 0;
    }
    case Op::kAllocate:
      return allocate(node, Targets(pointers_.block(frame(), node, Object::Kind::kBlock)),
                      evaluate(node[0]));
    case Op::kResize:
      return resize_vector(node);
    case Op::kEscape: {
      const Polynomial address = evaluate(node[0]);
      use_in_any_way(address, node.span ? node.span : node[0].span);
      return address;
    }
    case Op::kComplete:
      cursor_.record({.kind = Kind::kComplete});
      return 0;
    default:
      end_life(node);
      return 0;
  }
}

bool Walker::may_be_on_device(const Targets& targets) const {
  return llvm::any_of(targets, [&](const Target& target) {
    const Object& object = pointers_.objects[target.object];
    return object.is_reached_by_device && !object.needs_no_mapping;
  });
}

Event* Walker::access(Kind kind, const Polynomial& address, const std::optional<Polynomial>& bytes,
                      const ir::Span& span) {
  Targets targets = symbols_.targets_of(address);
  if (!cursor_.path || !may_be_on_device(targets)) return nullptr;
  Event event{
      .kind = kind, .span = span, .targets = std::move(targets), .base = symbols_.base_of(address)};
  if (bytes && symbols_.value_of(*bytes).is_constant())
    event.size = symbols_.value_of(*bytes).constant_term();
  if (bytes && event.base) event.region = Region{address, *bytes};
  event.address = address;
  event.is_in_routine = frame().on_device;
  event.is_copied = llvm::is_contained(copied_, address);
  return &cursor_.record(std::move(event));
}

Polynomial Walker::load(const Node& node, const Polynomial& address) {
  const bool is_pointer = node.scalar == Scalar::kAddress;
  if (!cursor_.path) return 0;
  if (Event* read =
          node.has(ir::kUnwatched) ? nullptr : access(Kind::kRead, address, node.value, node.span))
    read->is_pointer = is_pointer;
  return node.scalar == Scalar::kOther
             ? 0
             : flow_.memory.load(state(), address, node.value, is_pointer);
}

Polynomial Walker::store(const Node& node) {
  const Polynomial address = evaluate(node[0]);
  const llvm::SaveAndRestore enclosing(stored_to_, address);
  const Polynomial value = evaluate(node[1]);
  const bool is_pointer = node.scalar == Scalar::kAddress;
  if (!cursor_.path) return 0;
  if (Event* write = node.has(ir::kUnwatched)
                         ? nullptr
                         : access(Kind::kWrite, address, node.value, node.span)) {
    write->is_pointer = is_pointer;
    if (write->region) write->region->may_fall_short = node.has(ir::kMayFallShort);
    write->stored = symbols_.base_of(value);
  }
  if (node.scalar == Scalar::kOther) return 0;
  if (is_pointer && is_fortran() && !node.has(ir::kUnwatched)) note_association(address, value);
  const Polynomial old = node.has(ir::kYieldsPrevious)
                             ? flow_.memory.load(state(), address, node.value, is_pointer)
                             : value;
  const Node* own = root_variable(node[0]);
  const bool has_name =
      !node.has(ir::kUnwatched) && (!own || !frame().function->variables[own->value].name.empty());
  if (has_name || is_fortran()) {
    put(address, node.value, value, is_pointer,
        node.has(ir::kUnwatched) && !own ? nullptr : call_->activation);
  } else {
    state() = flow_.memory.store(state(), address, node.value, value, is_pointer);
  }
  return old;
}

void Walker::note_association(const Polynomial& descriptor, const Polynomial& data) {
  const std::optional<SymbolId> base = symbols_.base_of(data);
  const bool is_new = base && symbols_[*base].kind == Symbol::Kind::kBlock &&
                      llvm::all_of(symbols_[*base].holders,
                                   [&](const Polynomial& holder) { return holder == descriptor; });
  for (const Target& target : is_new ? Targets() : symbols_.targets_of(data))
    pointers_.objects[target.object].changes_hands = true;
}

// With no `writer`, the number is a compiler's own and gets no symbol.
void Walker::put(const Polynomial& address, std::int64_t size, Polynomial value, bool is_pointer,
                 const Activation* writer) {
  const bool is_word = llvm::any_of(symbols_.targets_of(address), [&](const Target& target) {
    const ir::Variable* variable = pointers_.objects[target.object].variable;
    return variable && !variable->is_reference &&
           (variable->type == 0
                ? target.offsets.sample > 0
                : pointers_.program.type(variable->type).kind == ir::Type::Kind::kDescriptor);
  });
  if (!is_pointer && writer && !is_word) value = symbols_.stored(value, writer);
  state() = flow_.memory.store(state(), address, size, value, is_pointer);
}

Polynomial Walker::access_bytes(const Node& node) {
  const llvm::SaveAndRestore own_subscripts(each_, {});
  const Polynomial address = evaluate(node[0]);
  const Polynomial bytes = evaluate(node[1]);
  // A library that reads a text or writes out an array is shown as reading its first byte.
  const bool has_size = node[1].op != Op::kUnknown && !(node.op == Op::kRead && bytes == 1);
  const Kind kind = node.op == Op::kRead ? Kind::kRead : Kind::kWrite;
  if (kind == Kind::kWrite && !has_size) access(Kind::kRead, address, std::nullopt, node.span);
  Event* event = access(kind, address, has_size ? std::optional(bytes) : std::nullopt, node.span);
  if (event && event->region) {
    event->region->is_sure = !node.has(ir::kPerhaps);
    event->region->may_fall_short = node.has(ir::kEitherSide) || node.has(ir::kMayFallShort);
    for (const Range& range : llvm::reverse(each_)) {
      if (event->region)
        event->region = swept(*event->region, range, symbols_[range.counter].since, symbols_);
    }
  }
  if (event) event->is_nonblocking = node.has(ir::kNonblocking);
  if (kind == Kind::kWrite && cursor_.path) {
    const Polynomial size = symbols_.value_of(bytes);
    state() = flow_.memory.havoc(state(), symbols_.targets_of(address),
                                 size.is_constant() ? size.constant_term() : kFar);
  }
  return 0;
}

void Walker::copy(const Polynomial& to, const Polynomial& from, const Polynomial& bytes,
                  ir::Id type, const ir::Span& span) {
  if (!cursor_.path) return;
  access(Kind::kRead, from, bytes, span);
  access(Kind::kWrite, to, bytes, span);
  const State original = state();
  const Polynomial size = symbols_.value_of(bytes);
  state() = flow_.memory.havoc(state(), symbols_.targets_of(to),
                               size.is_constant() ? size.constant_term() : kFar);
  std::size_t budget = limits::kMostMembersCopied;
  if (type != 0) copy_members(to, from, type, original, budget);
}

void Walker::copy_members(const Polynomial& to, const Polynomial& from, ir::Id type, State original,
                          std::size_t& budget) {
  const ir::Type& layout = pointers_.program.type(type);
  for (const ir::Type::Member& member : layout.members)
    copy_members(to + member.offset, from + member.offset, member.type, original, budget);
  const bool is_pointer = layout.kind == ir::Type::Kind::kPointer;
  if ((!is_pointer && layout.kind != ir::Type::Kind::kInteger) || budget == 0) return;
  --budget;
  const Polynomial value = flow_.memory.load(original, from, layout.size, is_pointer);
  state() = flow_.memory.store(state(), to, layout.size, value, is_pointer);
}

// Code that is not followed may read and write all that the pointer leads to.
void Walker::use_in_any_way(const Polynomial& address, const ir::Span& span) {
  if (!cursor_.path) return;
  const ObjectSet direct = symbols_.targets_of(address).objects();
  const ObjectSet reached = pointers_.reachable_from(direct);
  const Targets beyond = Targets::anywhere_in(reached - direct);
  for (const Kind kind : {Kind::kRead, Kind::kWrite}) {
    if (Event* event = access(kind, address, std::nullopt, span))
      event->targets = Targets::anywhere_in(direct);
    if (may_be_on_device(beyond)) cursor_.record({.kind = kind, .span = span, .targets = beyond});
  }
  state() = flow_.memory.havoc(state(), Targets::anywhere_in(reached), kFar);
}

void Walker::begin_life(const Polynomial& address, const Polynomial& bytes, bool is_zeroed,
                        const ir::Span& span) {
  if (!cursor_.path) return;
  symbols_[*address.as_symbol()].bytes = bytes;
  state() = flow_.memory.begin_life(state(), address, is_zeroed);
  access(Kind::kBirth, address, bytes, span);
  if (is_zeroed) access(Kind::kWrite, address, bytes, span);
}

Polynomial Walker::allocate(const Node& node, Targets targets, const Polynomial& bytes) {
  const Polynomial block = symbols_.add({.kind = Symbol::Kind::kBlock,
                                         .since = symbols_.tick(),
                                         .is_address = true,
                                         .targets = std::move(targets)});
  begin_life(block, bytes, node.has(ir::kZeroed), node.span);
  return block;
}

// The old block is read and freed, and a new one written.
Polynomial Walker::reallocate(const Node& node, ObjectId new_block) {
  const Polynomial old = evaluate(node[0]);
  const Polynomial bytes = evaluate(node[1]);
  access(Kind::kRead, old, std::nullopt, node.span);
  access(Kind::kDeath, old, std::nullopt, node.span);
  Targets targets = symbols_.targets_of(old);
  targets.add(Target{new_block});
  const Polynomial block = allocate(node, std::move(targets), bytes);
  access(Kind::kWrite, block, bytes, node.span);
  return block;
}

// A vector's elements keep their symbol as they move, since they are only ever named by the vector.
Polynomial Walker::resize_vector(const Node& node) {
  const Polynomial elements = evaluate(node[0]);
  evaluate(node[1]);
  for (const Kind kind : {Kind::kRead, Kind::kMove, Kind::kWrite})
    access(kind, elements, std::nullopt, node.span);
  if (Event* link = access(Kind::kWrite, evaluate(node[0][0]), ir::kPointerSize, node.span))
    link->stored = elements.as_symbol();
  return elements;
}

void Walker::end_life(const Node& node) {
  if (node.op == Op::kEndLife && !call_->living.contains(node[0].value)) return;
  const Polynomial address = evaluate(node[0]);
  if (node.op == Op::kEndLife) evaluate(node[1]);
  if (Event* death = access(Kind::kDeath, address, std::nullopt, node.span)) {
    death->is_perhaps = node.has(ir::kPerhaps);
    death->may_stay = may_keep_block_;
  }
  if (node.op == Op::kEndLife || !node.has(ir::kPerhaps) || !cursor_.path) return;
  // The last `shared_ptr` to an object also frees what its members hold.
  const ObjectSet own = symbols_.targets_of(address).objects();
  for (const ObjectId object : pointers_.reachable_from(own) - own) {
    const Targets held(object, Offsets::any());
    if (pointers_.objects[object].kind == Object::Kind::kBlock && may_be_on_device(held))
      cursor_.record(
          {.kind = Kind::kDeath, .span = node.span, .targets = held, .is_perhaps = true});
  }
}

}  // namespace ferry::placement
