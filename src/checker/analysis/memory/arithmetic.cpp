#include "checker/analysis/memory/arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using ir::Op;
using Kind = Symbol::Kind;
using Relation = Fact::Relation;

Polynomial test(Machine& machine, const Polynomial& subject, Relation relation) {
  const Polynomial folded = machine.symbols.fold(subject);
  if (const auto holds = Prover(machine.symbols).decide({folded, relation})) return *holds ? 1 : 0;
  const Kind kind = relation == Relation::kNatural ? Kind::kIsNatural : Kind::kIsZero;
  return Polynomial::symbol(machine.symbols.derived(kind, folded));
}

bool collect_values(const Symbols& symbols, const Polynomial& number,
                    std::vector<std::int64_t>& values, int& fuel) {
  if (const std::optional<std::int64_t> known = symbols.value_of(number)) {
    values.push_back(*known);
    return true;
  }
  const std::optional<SymbolId> id = number.as_symbol();
  if (!id || --fuel <= 0) return false;
  const Symbol& joined = symbols[*id];
  return joined.kind == Kind::kLost && joined.left != joined.right &&
         collect_values(symbols, joined.left, values, fuel) &&
         collect_values(symbols, joined.right, values, fuel);
}

Polynomial equality(Machine& machine, const Polynomial& left, const Polynomial& right) {
  if (const std::optional<std::int64_t> wanted = machine.symbols.value_of(right)) {
    const std::vector<std::int64_t> values = possible_values(machine.symbols, left);
    if (!values.empty() && !llvm::is_contained(values, *wanted)) return 0;
  }
  return test(machine, left - right, Relation::kZero);
}

// The counter of which `value` is a shifted copy, if it is one.
std::optional<SymbolId> shifted_counter(const Machine& machine, const Polynomial& value) {
  for (const SymbolId id : value.symbols()) {
    const Symbol& symbol = machine.symbols[id];
    const bool has_unit_slope = value.divide(Polynomial::symbol(id)).quotient == 1;
    if (symbol.kind == Kind::kCounter && symbol.highest && has_unit_slope) return id;
  }
  return std::nullopt;
}

Polynomial remainder(Machine& machine, const Polynomial& dividend, const Polynomial& divisor) {
  Symbols& symbols = machine.symbols;
  const auto left = symbols.value_of(dividend);
  const auto right = symbols.value_of(divisor);
  if (right == 0) return machine.lost();
  if (left && right) return *left % *right;
  const Prover prover(symbols);
  if (prover.at_most(0, dividend) && prover.less(dividend, divisor)) return dividend;
  const SymbolId id = symbols.derived(Kind::kRemainder, dividend, divisor);
  if (const auto counter = shifted_counter(machine, dividend)) {
    const Polynomial passes = *symbols[*counter].highest - *symbols[*counter].lowest + 1;
    // A loop of unknown length is taken to be long enough to reach every one of a few buckets.
    symbols[id].takes_all_values =
        prover.at_most(divisor, passes) || (right && !symbols.value_of(passes));
  }
  return Polynomial::symbol(id);
}

Polynomial minimum(Machine& machine, const Polynomial& left, const Polynomial& right) {
  const std::optional<bool> left_is_less =
      machine.prover().decide({machine.symbols.fold(right - left), Relation::kNatural});
  if (left_is_less) return *left_is_less ? left : right;
  return Polynomial::symbol(machine.symbols.derived(Kind::kMinimum, left, right));
}

Polynomial on_bits(Machine& machine, Op op, const Polynomial& left, const Polynomial& right) {
  const auto first = machine.symbols.value_of(left);
  const auto second = machine.symbols.value_of(right);
  if (!first || !second) return machine.lost();
  return op == Op::kBitAnd ? *first & *second : *first | *second;
}

Polynomial on_integers(Machine& machine, Op op, const Polynomial& left, const Polynomial& right) {
  switch (op) {
    case Op::kAdd:
      return left + right;
    case Op::kSubtract:
      return left - right;
    case Op::kMultiply:
      return left * right;
    case Op::kDivide:
      return quotient(machine, left, right);
    case Op::kRemainder:
      return remainder(machine, left, right);
    case Op::kMinimum:
      return minimum(machine, left, right);
    case Op::kMaximum:
      return -minimum(machine, -left, -right);
    case Op::kBitAnd:
    case Op::kBitOr:
      return on_bits(machine, op, left, right);
    case Op::kLess:
      return test(machine, right - left - 1, Relation::kNatural);
    default:
      return equality(machine, left, right);
  }
}

Value on_addresses(Machine& machine, Op op, const Value& left, const Value& right) {
  const bool same_object = left.is_address() && right.is_address() && left.object == right.object &&
                           !machine.trace.objects[left.object].is_family && left.side == right.side;
  if (same_object && op != Op::kAdd) {
    return Value::integer(on_integers(machine, op, left.number, right.number));
  }
  if (op != Op::kEqual) return Value::unknown(left.loss);
  if (left.is_null() || right.is_null()) {
    return Value::integer(1 - truth(machine, left.is_null() ? right : left));
  }
  const auto is_own = [&](const Value& value) {
    return value.is_address() && !value.may_be_null && value.side == Side::kHost &&
           machine.trace.objects[value.object].kind != Object::Kind::kForeign;
  };
  return is_own(left) && is_own(right) && left.object != right.object ? Value::integer(0) : Value{};
}

}  // namespace

Value apply(Machine& machine, Op op, const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) {
    const Polynomial result = on_integers(machine, op, left.number, right.number);
    return Value::integer(machine.symbols.fold(result).is_unwieldy() ? machine.lost() : result);
  }
  const bool moves = op == Op::kAdd || op == Op::kSubtract;
  if (!moves || left.points_somewhere() == right.points_somewhere()) {
    return on_addresses(machine, op, left, right);
  }
  const Value& address = left.points_somewhere() ? left : right;
  const Value& bytes = left.points_somewhere() ? right : left;
  if (address.loss) return address;
  if (!bytes.is_integer()) return address.plus(machine.lost());
  return address.plus(op == Op::kAdd ? bytes.number : -bytes.number);
}

std::vector<std::int64_t> possible_values(const Symbols& symbols, const Polynomial& number) {
  std::vector<std::int64_t> values;
  int fuel = limits::kMostAlternatives;
  if (!collect_values(symbols, number, values, fuel)) values.clear();
  return values;
}

Polynomial truth(Machine& machine, const Value& value) {
  if (value.is_integer()) return value.number;
  if (value.kind == Value::Kind::kFunction && !value.may_be_null) return 1;
  if (!value.points_somewhere() || value.loss) return machine.lost();
  if (!value.may_be_null) return 1;
  if (value.null_test)
    return 1 - test(machine, Polynomial::symbol(*value.null_test), Relation::kZero);
  if (!value.is_address()) return machine.lost();
  const Object& object = machine.trace.objects[value.object];
  if (object.is_family) return machine.lost();
  if (!object.initial)
    return Polynomial::symbol(
        machine.symbols.add({.loop = machine.innermost_loop(), .is_null_test = true}));
  // An unknown pointer gives the same answer each time that it is tested.
  const Polynomial seed = Polynomial::symbol(object.initial->contents.seed);
  return 1 - Polynomial::symbol(machine.symbols.derived(Kind::kIsZero, seed));
}

Polynomial truth(Machine& machine, const Fact& fact) {
  if (fact.relation == Relation::kNonZero) return 1 - test(machine, fact.subject, Relation::kZero);
  return test(machine, fact.subject, fact.relation);
}

Polynomial quotient(Machine& machine, const Polynomial& dividend, const Polynomial& divisor) {
  Symbols& symbols = machine.symbols;
  const auto left = symbols.value_of(dividend);
  const auto right = symbols.value_of(divisor);
  if (right == 0) return machine.lost();
  if (const auto exact = dividend.divide(divisor); exact.remainder == 0) return exact.quotient;
  if (left && right) return *left / *right;
  const auto exact = symbols.fold(dividend).divide(symbols.fold(divisor));
  if (exact.remainder == 0) return exact.quotient;

  const SymbolId id = symbols.derived(Kind::kQuotient, dividend, divisor);
  const Prover prover(symbols);
  if (!prover.at_most(0, dividend) || !prover.less(0, divisor)) return Polynomial::symbol(id);
  symbols.set_bounds(id, 0, std::nullopt);
  const auto counter = shifted_counter(machine, dividend);
  if (counter && symbols.loop_of(divisor) < symbols[*counter].loop) {
    const Polynomial first = dividend.substitute(*counter, *symbols[*counter].lowest);
    const Polynomial end = dividend.substitute(*counter, *symbols[*counter].highest) + 1;
    const auto whole = symbols.fold(end).divide(symbols.fold(divisor));
    if (whole.remainder.is_constant()) {
      symbols.set_bounds(id, 0, whole.quotient - (whole.remainder.constant_term() > 0 ? 0 : 1));
      symbols[id].takes_all_values = prover.less(first, divisor);
    }
  }
  return Polynomial::symbol(id);
}

Polynomial within(Machine& machine, const Polynomial& index, std::int64_t extent) {
  const bool is_wild = index.any_symbol([&](SymbolId id) {
    const Symbol& symbol = machine.symbols[id];
    if (!machine.varies(id)) return false;
    return !symbol.highest || symbol.highest->any_symbol([&](SymbolId bound) {
      return machine.varies(bound) && !machine.symbols[bound].highest;
    });
  });
  return is_wild ? Polynomial::symbol(machine.symbols.derived(Kind::kSubscript, index, extent))
                 : index;
}

}  // namespace ferry::analysis
