// Expressions, and what they do to memory.
#include "checker/analysis/interpreter/interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "checker/analysis/device/access.h"
#include "checker/analysis/device/marks.h"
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

bool reads_variable(const Node& code, const Node& local) {
  if (code.op == Op::kPrevious || (code.op == Op::kLocal && code.value == local.value)) return true;
  return llvm::any_of(code.operands, [&](const Node& part) { return reads_variable(part, local); });
}

}  // namespace

Value Interpreter::evaluate(const Node& node) {
  if (!machine_.state.is_live) return {.kind = Value::Kind::kUnset};
  if (++work_ > limits::kMostWork) throw TooComplex{};
  Symbols& symbols = machine_.symbols;
  switch (node.op) {
    case Op::kNothing:
    case Op::kLiteral:
      return {};
    case Op::kUnknown:
    case Op::kInput:
      for (const Node& operand : node.operands) evaluate(operand);
      if (node.scalar != Scalar::kInteger) return {};
      if (node.op == Op::kUnknown) return Value::integer(machine_.lost());
      return Value::integer(Polynomial::symbol(symbols.input(machine_.innermost_loop())));
    case Op::kConstant:
      if (node.text.empty()) return Value::integer(node.value);
      return Value::integer(symbols.named(node.value, ir::id_of(node.text), node.text));
    case Op::kLocal:
    case Op::kOuter:
    case Op::kGlobal:
      return address_of_variable(node);
    case Op::kFunction:
      return {.kind = Value::Kind::kFunction, .function = program_.function(node.value)};
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide:
    case Op::kRemainder:
    case Op::kMinimum:
    case Op::kMaximum:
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
      return Value::integer(machine_.kernel ? 1 : 0);
    default:
      return evaluate_knowledge(node);
  }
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
      const ObjectId id = machine_.trace.local(*frame().function, node[0].value);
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
      lose(machine_, evaluate(node[0]));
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
  if (node.op == Op::kLocal)
    return Value::address(trace.local(*frame().function, node.value), machine_.side());
  if (node.op == Op::kOuter)
    return Value::address(trace.local(*program_.function(node[0].value), node.value),
                          machine_.side());
  // A kernel maps what it names itself. A routine that it calls has nothing to do that.
  const ir::Global& global = program_.global(node.value);
  if (frame().on_device && !global.on_device && !global.is_linked) {
    if (!global.is_constant && !program_.lost_declarations() && !program_.shares_memory()) {
      machine_.report(
          NotOnDevice{machine_.site(node.span), frame().function, &global, machine_.kernel});
      forget_values(machine_, trace.global(node.value));
    }
    return {};
  }
  return Value::address(trace.global(node.value), machine_.side());
}

Value Interpreter::read(const Value& address, const Node& node) {
  if (!machine_.state.is_live) return {};
  const Region bytes{address.number, node.value};
  Value value =
      node.scalar == Scalar::kOther ? Value{} : load(machine_, address, node.value, node.scalar);
  if (node.has(ir::kUnwatched)) {
    const bool is_number = node.scalar == Scalar::kInteger;
    return is_number && !value.is_integer() ? Value::integer(machine_.lost()) : value;
  }
  if (node.scalar == Scalar::kAddress)
    value = as_seen_here(machine_, address, std::move(value), node);
  // Sending a pointer that is not attached would not help, so it is not called stale.
  if (address.is_address() && value.origin && value.origin->kind == Origin::Kind::kUnattached &&
      value.origin->holder == address.object) {
    clear_marks(machine_, address.object, {Mark::Kind::kHostNewer}, machine_.swept(bytes));
  }
  touch(machine_, {address, bytes, node.span, machine_.side()});
  if (node.scalar != Scalar::kInteger) return value;
  return value.is_integer() || value.points_somewhere() ? value : Value::integer(machine_.lost());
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
                        machine_.loops.size() == loops_outside_kernel_ &&
                        is_flag(machine_.symbols, value) &&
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
  if (is_shared && reads_variable(node[1], node[0])) accumulators_.insert(address.object);
}

void Interpreter::write_on_device(const Value& address, const Node& node, const Value& value) {
  if (node.scalar == Scalar::kAddress) {
    const Region slots = machine_.swept({address.number, node.value});
    // Each side has its own addresses, so the host's pointer is still the right one for the host.
    clear_marks(machine_, address.object, {Mark::Kind::kDeviceNewer}, slots);
    std::vector<Attachment>& attachments = machine_.edit(address.object).attachments;
    std::erase_if(attachments, [&](const Attachment& old) { return old.slots == slots; });
    attachments.push_back({.slots = slots, .is_sure = false, .value = Value{}});
    lose(machine_, value);
    lose(machine_, load(machine_, address, node.value, node.scalar));
    return;
  }
  store(machine_, address, node.value, machine_.is_exclusive ? Value{} : value);
  if (const auto offset = machine_.symbols.value_of(address.number)) {
    kernel_writes_[{address.object, *offset}] = node.value;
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
    touch(machine_, {address, once, node.span, side, writes});
  } else {
    for (const ObjectId id : address.targets()) {
      machine_.record(Forgotten{id});
      if (writes) forget_values(machine_, id);
    }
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
  if (crosses && to.is_address() && from.is_address() && to.object == from.object) {
    // An update by other means.
    clear_marks(machine_, to.object,
                {Mark::Kind::kUnset, Mark::Kind::kHostNewer, Mark::Kind::kDeviceNewer,
                 Mark::Kind::kChanged},
                machine_.swept({to.number, bytes}));
    return;
  }
  touch(machine_, {.address = from,
                   .once = {from.number, bytes},
                   .span = node.span,
                   .side = crosses ? from.side : machine_.side(),
                   .is_copy = true});
  touch(machine_, {to, {to.number, bytes}, node.span, crosses ? to.side : machine_.side(), true});
  if (to.is_address() && to.side == Side::kDevice) {
    // The addresses in it may have been made right for the device, or may never be followed.
    machine_.edit(to.object).attachments.push_back(
        {.slots = machine_.swept({to.number, bytes}), .is_sure = false, .value = Value{}});
    scramble(machine_, to.object, machine_.swept({to.number, bytes}));
    if (from.is_address() && from.side == Side::kDevice &&
        machine_.look(from.object).home == Side::kDevice &&
        machine_.look(to.object).home == Side::kDevice) {
      copy_contents(machine_, to, from, bytes, node.value);
      return;
    }
    for (const ObjectId source : from.targets()) {
      for (const ObjectId id : pointees(machine_.look(source).contents))
        forget_values(machine_, id);
    }
    return;
  }
  copy_contents(machine_, to, from, bytes, node.value);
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
