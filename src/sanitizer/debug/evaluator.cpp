#include "sanitizer/debug/evaluator.h"

#include <algorithm>

#include "sanitizer/base/pages.h"
#include "types/die.h"

namespace ferry::sanitizer {
namespace {

std::optional<Address> arithmetic(uint8_t operation, Address left, Address right) {
  switch (operation) {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_shl:
      return left << (right % 64);
    case DW_OP_shr:
      return left >> (right % 64);
    case DW_OP_shra:
      return static_cast<int64_t>(left) >> (right % 64);
    default:
      return {};
  }
}

// Carries out a step that takes its operands from the stack.
bool apply(const Dwarf_Op& step, std::vector<Address>& stack) {
  if (stack.empty()) return false;
  const Address top = stack.back();
  std::optional<Address> result;
  if (step.atom == DW_OP_plus_uconst) {
    result = top + step.number;
  } else if (step.atom == DW_OP_deref || step.atom == DW_OP_deref_size) {
    result = read_word(top, step.atom == DW_OP_deref ? kPointerSize : step.number);
  } else if (stack.size() > 1) {
    stack.pop_back();
    result = arithmetic(step.atom, stack.back(), top);
  }
  if (result) stack.back() = *result;
  return result.has_value();
}

bool is_constant(uint8_t operation) {
  return operation >= DW_OP_const1u && operation <= DW_OP_consts;
}

}  // namespace

std::optional<Address> read_word(Address address, size_t size) {
  if (size > kPointerSize || !pages::are_readable({address, address + size})) return {};
  Address word = 0;
  std::memcpy(&word, bytes_at(address), size);
  return word;
}

Evaluator::Evaluator(Address bias, const CallFrame& frame, Dwarf_Die function)
    : bias_(bias), frame_(&frame) {
  Dwarf_Attribute attribute;
  if (!dwarf_attr(&function, DW_AT_frame_base, &attribute)) return;
  if (const auto base = run(attribute, steps_of(attribute), 0)) frame_base_ = base->number;
}

Evaluator::Steps Evaluator::steps_of(Dwarf_Attribute& attribute) const {
  Dwarf_Op* first = nullptr;
  size_t count = 0;
  const Dwarf_Addr code = frame_ ? frame_->caller - 1 - bias_ : 0;
  if (dwarf_getlocation_addr(&attribute, code, &first, &count, 1) != 1) return {};
  return {first, count};
}

std::optional<Address> Evaluator::register_value(size_t number, Address offset) const {
  if (!frame_ || number >= frame_->registers.size() || !frame_->registers[number]) return {};
  return *frame_->registers[number] + offset;
}

// What a step that needs nothing from the stack puts on it.
std::optional<Address> Evaluator::operand(Dwarf_Attribute& attribute, const Dwarf_Op& step) const {
  const uint8_t operation = step.atom;
  if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) return operation - DW_OP_lit0;
  if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31)
    return register_value(operation - DW_OP_breg0, step.number);
  if (is_constant(operation)) return step.number;
  if (operation == DW_OP_addr) return step.number + bias_;
  if (operation == DW_OP_fbreg && frame_base_) return *frame_base_ + step.number;
  if (operation == DW_OP_call_frame_cfa && frame_) return frame_->memory.end;
  Dwarf_Attribute indexed;
  Dwarf_Addr address = 0;
  if (operation == DW_OP_addrx && dwarf_getlocation_attr(&attribute, &step, &indexed) == 0 &&
      dwarf_formaddr(&indexed, &address) == 0) {
    return address + bias_;
  }
  return {};
}

std::optional<Evaluator::Result> Evaluator::run(Dwarf_Attribute& attribute, Steps steps,
                                                Address object) const {
  std::vector<Address> stack;
  for (const Dwarf_Op& step : steps) {
    if (step.atom >= DW_OP_reg0 && step.atom <= DW_OP_reg31) {
      const std::optional<Address> value = register_value(step.atom - DW_OP_reg0, 0);
      return value ? std::optional(Result{*value, true}) : std::nullopt;
    }
    if (step.atom == DW_OP_stack_value && !stack.empty()) return Result{stack.back(), true};
    const auto pushed = step.atom == DW_OP_push_object_address ? object : operand(attribute, step);
    if (pushed) {
      stack.push_back(*pushed);
    } else if (!apply(step, stack)) {
      return {};
    }
  }
  return stack.empty() ? std::nullopt : std::optional(Result{stack.back(), false});
}

std::optional<Address> Evaluator::locate(Dwarf_Die variable) {
  constexpr size_t kLongestPiece = 4096;
  Dwarf_Attribute attribute;
  if (!dwarf_attr(&variable, DW_AT_location, &attribute)) return {};
  std::vector<std::byte> bytes;
  for (Steps rest = steps_of(attribute); !rest.empty();) {
    const auto piece = std::ranges::find(rest, uint8_t{DW_OP_piece}, &Dwarf_Op::atom);
    const std::optional<Result> part = run(attribute, Steps(rest.begin(), piece), 0);
    const bool is_whole = piece == rest.end();
    if (is_whole && !part) return {};
    if (is_whole && !part->is_value) return part->number;
    const size_t size = is_whole ? kPointerSize : std::min<size_t>(piece->number, kLongestPiece);
    bytes.resize(bytes.size() + size);
    if (part && size == kPointerSize) {
      const Address word = part->is_value ? part->number : read_word(part->number).value_or(0);
      write_slot(&bytes[bytes.size() - size], word);
    }
    rest = is_whole ? Steps() : Steps(piece + 1, rest.end());
  }
  if (bytes.empty()) return {};
  return address_of(assembled_.emplace_back(std::move(bytes)).data());
}

std::optional<int64_t> Evaluator::value(Dwarf_Die entry, unsigned name, Address object) {
  Dwarf_Attribute attribute;
  if (!dwarf_attr_integrate(&entry, name, &attribute)) return {};
  if (const std::optional<Dwarf_Word> constant = dwarf::number(entry, name)) return *constant;
  if (const std::optional<Dwarf_Die> variable = dwarf::reference(entry, name)) {
    const std::optional<Address> address = locate(*variable);
    return address ? read_word(*address) : std::nullopt;
  }
  const std::optional<Result> result = run(attribute, steps_of(attribute), object);
  return result ? std::optional<int64_t>(result->number) : std::nullopt;
}

}  // namespace ferry::sanitizer
