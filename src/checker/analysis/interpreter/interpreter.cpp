// Expressions, and what they do to memory.
#include "checker/analysis/interpreter/interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/first_reads.h"
#include "checker/analysis/device/marks.h"
#include "checker/analysis/device/queues.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/aliases.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Scalar;

bool is_flag(const Symbols& symbols, const Value& value) {
  const auto number = value.is_integer() ? symbols.value_of(value.number) : std::nullopt;
  return number == 0 || number == 1;
}

Loss loss_at(const Node& node) {
  const auto reason = static_cast<ir::Reason>(node.value);
  if (reason == ir::Reason::kManaged) return {};
  if (reason == ir::Reason::kUnread) return {LossKind::kUnread, node.span};
  return {reason == ir::Reason::kOverlay ? LossKind::kOverlay : LossKind::kConstruct, node.span};
}

bool may_use_device(summaries::Summaries& summaries, const ir::Function* function) {
  return !function || !function->body || summaries.of(*function).has_directives ||
         summaries.of(*function).calls_unseen_code;
}

bool reads_variable(const Node& code, const Node& local) {
  if (code.op == Op::kPrevious || (code.op == Op::kLocal && code.value == local.value)) return true;
  return llvm::any_of(code.operands, [&](const Node& part) { return reads_variable(part, local); });
}

// After acc_map_data, a block is present in memory that has another address too. That does no harm
// to work space, which the host never touches. Returns false for any other data.
bool supply_storage(Machine& machine, const Value& address, const Polynomial& bytes) {
  if (!address.is_address() || address.side != Side::kHost) return false;
  const Object& block = machine.trace.objects[address.object];
  if (block.kind != Object::Kind::kHeap || block.is_family || block.first_written ||
      machine.look(address.object).is_lost || !machine.look(address.object).mappings.empty())
    return false;
  machine.symbols.use_as_size(bytes);
  ObjectState& object = machine.edit(address.object);
  object.mappings.push_back({.region = {address.number, bytes}, .is_permanent = true});
  object.was_mapped = true;
  object.may_be_present = false;
  return true;
}

// A message with a derived datatype surely touches some bytes, and it is not known which. So it is
// suspect if nothing at all is copied between it and the other side.
void touch_perhaps(Machine& machine, ObjectId id, Side side, const Node& node) {
  const Loss loss{LossKind::kLibraryCall, node.span};
  const bool is_hosts_message = node.has(ir::kEitherSide) && side == Side::kHost;
  if (is_hosts_message && node.op == Op::kRead) note_unchecked_read(machine, id, loss);
  note_vague_use(machine, id);
  if (node.op == Op::kRead) return;
  if (is_hosts_message) return write_vaguely(machine, id, side, Region::anywhere(), loss);
  (side == Side::kDevice ? forget_device_work : forget_values)(machine, id, loss);
}

}  // namespace

void Interpreter::run() {
  const ir::Function& root = machine_.trace.root;
  if (root.is_entry) {
    for (const ir::Global* global : program_.globals()) {
      if (!global->initializer) continue;
      stack_.push({&program_.unit(global->unit).startup});
      sets_up_device_ = global->on_device;
      evaluate(global->initializer);
      sets_up_device_ = false;
      stack_.pop();
      // The device's copy has the initial value too.
      if (machine_.state.is_live) machine_.edit(machine_.trace.global(global->id)).marks.clear();
    }
  }
  calls_.start_at(root);
  excuse_first_reads(machine_);
}

Value Interpreter::evaluate(const Node& node) {
  if (!machine_.state.is_live) return {.kind = Value::Kind::kUnset};
  if (++work_ % limits::kWorkBetweenChecks == 0) check_budget();
  switch (node.op) {
    case Op::kNothing:
      return {};
    case Op::kLiteral:
      return Value::unknown(machine_.trace.keep({}));
    case Op::kUnknown:
      return unfollowed(node);
    case Op::kInput:
      return input(node);
    case Op::kConstant:
      return Value::integer(constant(node));
    case Op::kLocal:
    case Op::kOuter:
    case Op::kGlobal:
      return address_of_variable(node);
    case Op::kFunction:
      return function_value(program_.function(node.value),
                            sets_up_device_ ? Side::kDevice : machine_.side());
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kRemainder:
    case Op::kMinimum:
    case Op::kMaximum:
    case Op::kBitAnd:
    case Op::kBitOr:
    case Op::kLess:
    case Op::kEqual: {
      const Value left = evaluate(node[0]);
      return apply(machine_, node.op, left, evaluate(node[1]));
    }
    case Op::kNot:
      return apply(machine_, Op::kEqual, Value::integer(truth(machine_, evaluate(node[0]))),
                   Value::integer(0));
    case Op::kWithin:
      return Value::integer(within(machine_, number(node[0]), node.value));
    case Op::kEach:
      return each(node);
    case Op::kOnDevice:
      return Value::integer(node.value == 0
                                ? machine_.kernel != nullptr
                                : may_use_device(effort.summaries, program_.function(node.value)));
    default:
      return evaluate_knowledge(node);
  }
}

// A small function is checked whatever the time.
void Interpreter::check_budget() {
  if (work_ > limits::kMostWorkPerAmple * effort.budget.ample_work()) throw TooComplex{};
  const auto [shortage, is_memory_tight] = effort.budget.standing();
  if (is_memory_tight) effort.allowance = std::min(effort.allowance, work_);
  if (!shortage || work_ < limits::kLittleWork) return;
  const bool has_more_time = scenarios.is(Scenario::Kind::kAlone) && !effort.budget.is_overdrawn();
  if (shortage == Shortage::kMemory || !has_more_time) throw TooComplex{*shortage};
}

void Interpreter::cut_short() {
  auto& events = machine_.trace.events;
  for (const ActiveLoop& loop : machine_.loops)
    machine_.withdraw_events(
        std::min(events.size(), loop.first_tentative_event.value_or(events.size())), true);
  excuse_first_reads(machine_);
  // Nothing may be concluded from what has not happened yet.
  std::set<ObjectId> mapped;
  for (const Mapped* event : machine_.trace.all<Mapped>()) mapped.insert(event->object);
  for (const ObjectId id : mapped) machine_.record(Forgotten{id});
}

Value Interpreter::unfollowed(const Node& node) {
  Value value;
  for (const Node& operand : node.operands) {
    const Value part = evaluate(operand);
    if (part.loss) value.loss = part.loss;
  }
  if (node.scalar == Scalar::kInteger) return Value::integer(machine_.lost());
  return node.value == 0 ? value : Value::unknown(machine_.keep(loss_at(node)));
}

// With kPerhaps the address only becomes a number. A kernel's is followed as far as it can be.
Value Interpreter::escape(const Node& node) {
  Value address = evaluate(node[0]);
  if (node.has(ir::kPerhaps) && machine_.kernel) {
    machine_.known_as_numbers.insert_range(address.targets());
    return address;
  }
  if (node.has(ir::kDeviceMemory) && supply_storage(machine_, address, number(node[1]))) return {};
  lose(machine_, address, loss_at(node));
  if (node.has(ir::kPerhaps)) return Value::integer(machine_.lost());
  return Value::unknown(machine_.keep(loss_at(node)));
}

Value Interpreter::input(const Node& node) {
  for (const Node& operand : node.operands) evaluate(operand);
  if (node.scalar != Scalar::kInteger) return {};
  if (node.value == ir::kRequest) return Value::integer(make_request(machine_));
  if (node.value == ir::kRank) return Value::integer(machine_.rank());
  const SymbolId id = machine_.symbols.input(machine_.innermost_loop());
  machine_.symbols[id].option = node.value;
  return Value::integer(Polynomial::symbol(id));
}

Value Interpreter::evaluate_knowledge(const Node& node) {
  switch (node.op) {
    case Op::kLet: {
      Value value = evaluate(node[0]);
      frame().lets[node.value] = std::move(value);
      return {};
    }
    case Op::kRecall:
      return frame().lets[node.value];
    case Op::kSurely: {
      const Polynomial condition = truth(machine_, evaluate(node[0]));
      const Prover prover = machine_.prover();
      return Value::integer(prover.decide(prover.truth_of(condition)) == true ? 1 : 0);
    }
    case Op::kOtherwise: {
      const Value value = evaluate(node[0]);
      return is_opaque(machine_.symbols, value) ? evaluate(node[1]) : value;
    }
    default:
      return evaluate_memory(node);
  }
}

Value Interpreter::evaluate_memory(const Node& node) {
  switch (node.op) {
    case Op::kLoad: {
      Value value = read(evaluate(node[0]), node);
      const Value* alias = find_alias(machine_.state, *frame().function, node);
      return alias ? *alias : value;
    }
    case Op::kPrevious:
      return read(Value(store_addresses_.back()), node);
    case Op::kStore:
      return assign(node);
    case Op::kRead:
    case Op::kWrite:
      touch_bytes(node);
      return {};
    case Op::kCopy:
      copy(node);
      return {};
    case Op::kDeclare: {
      const Value size = evaluate(node[1]);
      const ObjectId id = stack_.local(node[0].value);
      machine_.begin_life(id, size.is_integer() ? std::optional(size.number) : std::nullopt,
                          node.has(ir::kZeroed));
      return Value::address(id, machine_.side());
    }
    case Op::kEndLife:
      end_life(node);
      return {};
    case Op::kAllocate:
      return allocate(node);
    case Op::kResize:
      return resize(node);
    case Op::kFree:
      free(node);
      return {};
    case Op::kEscape:
      return escape(node);
    case Op::kComplete:
      complete(machine_, node.operands.empty() ? Value{} : evaluate(node[0]));
      return {};
    case Op::kDeviceAddress:
    case Op::kHostAddress:
    case Op::kIsPresent:
      return translate(node);
    default:
      return evaluate_control(node);
  }
}

Polynomial Interpreter::number(const Node& node) {
  const Value value = evaluate(node);
  return value.is_integer() ? value.number : machine_.lost();
}

Value Interpreter::address_of_variable(const Node& node) {
  Trace& trace = machine_.trace;
  if (node.op == Op::kLocal) return Value::address(stack_.local(node.value), machine_.side());
  if (node.op == Op::kOuter) {
    const ir::Function* host = program_.function(node[0].value);
    const Frame* running = stack_.last_frame_of(host);
    return Value::address(trace.local(*host, node.value, running ? running->activation : 0),
                          machine_.side());
  }
  // A kernel maps what it names itself. A routine that it calls has nothing to do that.
  const ir::Global& global = program_.global(node.value);
  if (frame().on_device && !global.on_device && !global.is_linked) {
    if (!global.is_constant && !program_.lost_declarations() && !program_.shares_memory()) {
      machine_.report(
          NotOnDevice{machine_.site(node.span), frame().function, &global, machine_.kernel});
      forget_values(machine_, trace.global(node.value), {});
    }
    return Value::unknown(trace.keep({}));
  }
  return Value::address(trace.global(node.value), machine_.side());
}

Value Interpreter::read(const Value& address, const Node& node) {
  if (!machine_.state.is_live) return {};
  const Region bytes{address.number, node.value};
  Value value =
      node.scalar == Scalar::kOther ? Value{} : load(machine_, address, node.value, node.scalar);
  if (node.has(ir::kUnwatched)) {
    if (node.has(ir::kPerhaps) && !value.points_somewhere()) return as_address(value, node);
    const bool is_number = node.scalar == Scalar::kInteger;
    return is_number && !value.is_integer() ? Value::integer(machine_.lost()) : value;
  }
  if (node.scalar == Scalar::kAddress) {
    value = as_seen_here(machine_, address, std::move(value), node);
    if (!machine_.kernel) value = directives_.privates.as_lent(address, std::move(value));
  }
  // Sending a pointer that is not attached would not help, so it is not called stale.
  if (address.is_address() && value.origin && value.origin->kind == Origin::Kind::kUnattached &&
      value.origin->holder == address.object) {
    clear_marks(machine_, address.object, {Mark::Kind::kHostNewer}, machine_.swept(bytes));
  }
  const unsigned faults = machine_.faults;
  touch(machine_, {address, bytes, node.span, machine_.side()});
  if (node.scalar != Scalar::kInteger) return value;
  if (machine_.faults != faults && address.is_address() && value.is_integer() &&
      machine_.trace.objects[address.object].privatized_by && is_opaque(machine_.symbols, value))
    garbage_.insert(value.number.symbols().front());
  return value.is_integer() || value.points_somewhere() ? value : Value::integer(machine_.lost());
}

// One that comes of a reported mistake leads to no data that could be judged.
Value Interpreter::as_address(const Value& integer, const Node& node) {
  if (integer.number.any_symbol([&](SymbolId id) { return garbage_.contains(id); }))
    return Value::unknown(machine_.trace.keep({}));
  return Value::unknown(machine_.keep({LossKind::kOverlay, node.span}));
}

Polynomial Interpreter::constant(const Node& node) {
  const bool is_general = scenarios.is(Scenario::Kind::kGeneral);
  if (node.text.empty()) return is_general && node.span.in_macro ? machine_.lost() : node.value;
  if (is_general) return machine_.symbols.parameter(node.value, ir::id_of(node.text), node.text);
  if (node.value <= 1) return node.value;
  return machine_.symbols.named(node.value, ir::id_of(node.text), node.text);
}

// Gives a plain number a symbol of its own, so that a fix can later name the variable.
Value Interpreter::named(Value value, const void* owner) {
  if (value.is_integer() && value.number.is_constant() && value.number.constant_term() > 1) {
    value.number = machine_.symbols.named(value.number.constant_term(),
                                          reinterpret_cast<std::intptr_t>(owner));
  }
  return value;
}

Value Interpreter::assign(const Node& node) {
  const Value address = evaluate(node[0]);
  if (node.has(ir::kUnwatched)) {
    Value value = evaluate(node[1]);
    if (machine_.state.is_live) store_record(machine_, address, node.value, std::move(value));
    return {};
  }
  const Value previous =
      node.has(ir::kYieldsPrevious) ? load(machine_, address, node.value, node.scalar) : Value{};
  store_addresses_.push_back(address);
  const Value value = named(evaluate(node[1]), &node);
  store_addresses_.pop_back();
  if (!machine_.state.is_live) return {};
  forget_aliases(machine_.state, node);
  note_accumulation(address, node);

  const bool is_mirrored =
      machine_.kernel && address.is_address() && machine_.look(address.object).home == Side::kHost;
  const bool is_probe = is_mirrored && node.scalar == Scalar::kInteger &&
                        directives_.is_outside_its_loops() && is_flag(machine_.symbols, value) &&
                        is_flag(machine_.symbols, load(machine_, address, node.value, node.scalar));
  touch(machine_,
        {address, {address.number, node.value}, node.span, machine_.side(), true, is_probe});
  if (node.scalar == Scalar::kOther) return {};
  if (is_mirrored) {
    write_on_device(address, node, value);
  } else {
    store(machine_, address, node.value,
          machine_.is_exclusive && value.is_integer() ? Value{} : value);
  }
  return node.has(ir::kYieldsPrevious) ? previous : value;
}

void Interpreter::note_accumulation(const Value& address, const Node& node) {
  if (!machine_.kernel || node[0].op != Op::kLocal) return;
  const bool is_shared =
      machine_.is_exclusive || llvm::any_of(machine_.loops, std::mem_fn(&ActiveLoop::parallel));
  if (is_shared && reads_variable(node[1], node[0]))
    directives_.privates.note_accumulator(address.object);
}

void Interpreter::write_on_device(const Value& address, const Node& node, const Value& value) {
  if (node.scalar == Scalar::kAddress && !machine_.is_managed(address.object))
    return set_device_pointer(machine_, address, value, node.span);
  store(machine_, address, node.value, machine_.is_exclusive ? Value{} : value);
  if (node.scalar == Scalar::kAddress) return;
  if (const auto offset = machine_.symbols.value_of(address.number)) {
    directives_.note_write({address.object, *offset}, node.value);
  }
}

void Interpreter::touch_bytes(const Node& node) {
  const llvm::scope_exit end_each(
      [&, outer = machine_.loops.size()] { machine_.loops.resize(outer); });
  const bool writes = node.op == Op::kWrite;
  const Value address = evaluate(node[0]);
  const bool has_size = node[1].op != Op::kUnknown;
  const Region once = has_size ? Region{address.number, number(node[1])} : Region::anywhere();
  if (!machine_.state.is_live || machine_.symbols.value_of(once.size).value_or(1) <= 0) return;
  machine_.symbols.use_as_size(once.size);
  if (!node.has(ir::kPerhaps)) {
    const Side side = node.has(ir::kEitherSide) ? address.side : machine_.side();
    touch(machine_, {.address = address,
                     .once = once,
                     .span = node.span,
                     .side = side,
                     .writes = writes,
                     .has_peer = node.has(ir::kWithPeer)});
    if (node.has(ir::kEitherSide) && address.is_address() && !machine_.is_one_of_many(address))
      queue_message(machine_,
                    {address.object, machine_.site(node.span), machine_.swept(once), side, writes},
                    !node.has(ir::kNonblocking));
  } else {
    for (const ObjectId id : address.targets()) touch_perhaps(machine_, id, address.side, node);
  }
  if (!writes) return;
  for (const ObjectId id : address.targets()) {
    scramble(machine_, id, address.is_address() ? machine_.swept(once) : Region::anywhere());
  }
}

void Interpreter::copy(const Node& node) {
  const Value to = evaluate(node[0]);
  const Value from = evaluate(node[1]);
  const Polynomial bytes = number(node[2]);
  if (!machine_.state.is_live) return;
  machine_.state.aliases.clear();
  const bool crosses = node.has(ir::kEitherSide);
  const llvm::SaveAndRestore queued(
      machine_.queued_copy, node.has(ir::kNonblocking) ? directives_.innermost_region() : nullptr);
  if (crosses && to.is_address() && from.is_address() && to.object == from.object) {
    // An update by other means.
    if (machine_.queued_copy)
      queue_use(machine_, {.object = to.object,
                           .writes = to.side == Side::kHost,
                           .region = machine_.swept({to.number, bytes}),
                           .site = machine_.site(node.span)});
    clear_marks(machine_, to.object,
                {Mark::Kind::kUnset, Mark::Kind::kHostNewer, Mark::Kind::kDeviceNewer,
                 Mark::Kind::kChanged},
                machine_.swept({to.number, bytes}));
    return;
  }
  const auto side_of = [&](const Value& address, ir::Flag on_host) {
    return !crosses ? machine_.side() : node.has(on_host) ? Side::kHost : address.side;
  };
  if (!touch(machine_, {.address = from,
                        .once = {from.number, bytes},
                        .span = node.span,
                        .side = side_of(from, ir::kFromHost),
                        .is_copy = true}) &&
      crosses)
    return lose(machine_, to, {});
  const bool reaches_device = to.is_address() && to.side == Side::kDevice;
  if (crosses && reaches_device && machine_.look(to.object).home == Side::kHost &&
      machine_.prover().equal(bytes, sizeof(void*))) {
    const Value pointer = load(machine_, from, sizeof(void*), Scalar::kAddress);
    if (pointer.side == Side::kDevice) return set_device_pointer(machine_, to, pointer, node.span);
  }
  touch(machine_, {to, {to.number, bytes}, node.span, side_of(to, ir::kToHost), true});
  if (reaches_device) return copy_to_device(to, from, bytes, node);
  copy_contents(machine_, to, from, bytes, node.value);
}

void Interpreter::copy_to_device(const Value& to, const Value& from, const Polynomial& bytes,
                                 const Node& node) {
  const Region written = machine_.swept({to.number, bytes});
  // The addresses in it may have been made right for the device, or may never be followed.
  std::vector<Attachment>& attachments = machine_.edit(to.object).attachments;
  std::erase_if(attachments,
                [&](const Attachment& old) { return old.value && old.slots == written; });
  attachments.push_back(
      {.slots = written, .is_sure = false, .value = Value{}, .made_at = {node.span}});
  scramble(machine_, to.object, written);
  const auto lives_on_device = [&](const Value& address) {
    return address.is_address() && address.side == Side::kDevice &&
           machine_.look(address.object).home == Side::kDevice;
  };
  if (lives_on_device(from) && lives_on_device(to)) {
    return copy_contents(machine_, to, from, bytes, node.value);
  }
  for (const ObjectId source : from.targets()) {
    const std::vector<ObjectId> linked = pointees(machine_.look(source).contents);
    for (const ObjectId id : linked)
      forget_values(machine_, id, {LossKind::kDevicePointer, node.span});
    // A struct with the device's pointers in it is not meant to come back.
    if (!linked.empty() && !machine_.kernel)
      clear_marks(machine_, to.object, {Mark::Kind::kDeviceNewer}, written);
  }
}

Value Interpreter::translate(const Node& node) {
  Value address = evaluate(node[0]);
  if (node.op == Op::kIsPresent) {
    const Region region = machine_.swept({address.number, number(node[1])});
    const bool is_single =
        address.is_address() && !machine_.trace.objects[address.object].is_family;
    const auto answer = is_single ? is_present(machine_, address.object, region) : std::nullopt;
    return Value::integer(answer ? Polynomial(*answer ? 1 : 0) : machine_.lost());
  }
  address.side = node.op == Op::kDeviceAddress ? Side::kDevice : Side::kHost;
  address.origin = nullptr;
  if (!address.is_address() || node.op == Op::kHostAddress) return address;
  const std::optional<bool> is_mapped = is_present(machine_, address.object, {address.number, 1});
  if (is_mapped == false) return Value::integer(0);
  address.may_be_null |= !is_mapped;
  address.origin = machine_.remember(
      {Origin::Kind::kRuntime, machine_.site(node.span), {}, address.object, address.number});
  return address;
}

}  // namespace ferry::analysis
