#include "checker/analysis/interpreter/size_guards.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/interpreter/interpreter.h"
#include "checker/analysis/memory/arithmetic.h"

namespace ferry::analysis {
namespace {

using ir::Node;
using ir::Op;
using Relation = Fact::Relation;

// Of `p != 0`, this is `p`.
const Node& tested_value(const Node& test) {
  if (test.op != Op::kNot || test[0].op != Op::kEqual) return test;
  const Node& right = test[0][1];
  return right.op == Op::kConstant && right.value == 0 ? test[0][0] : test;
}

// Fortran's extents have the form `max(n, 0)`.
Polynomial with_minima_decided(Polynomial number, const Prover& prover) {
  for (const SymbolId id : number.symbols()) {
    const Symbol& minimum = prover.symbols()[id];
    if (minimum.kind != Symbol::Kind::kMinimum) continue;
    for (const auto& [least, other] :
         {std::pair(minimum.left, minimum.right), std::pair(minimum.right, minimum.left)}) {
      if (prover.decide({other - least, Relation::kNatural}) == true)
        number = number.substitute(id, least);
    }
  }
  return prover.symbols().fold(number);
}

// Whether `size` is zero or less wherever the test fails.
bool vanishes_unless(const Fact& test, const Polynomial& size, const Symbols& symbols) {
  const Fact failure = test.negated();
  const Prover prover(symbols, {&failure, 1});
  const Polynomial rest = with_minima_decided(symbols.fold(size), prover);
  if (prover.decide({-rest, Relation::kNatural}) == true) return true;
  if (test.relation == Relation::kZero) return false;
  const Polynomial count = test.relation == Relation::kNatural ? test.subject + 1 : test.subject;
  const auto [factor, remainder] = rest.divide(count);
  const Prover of_sizes(symbols);
  return remainder == 0 || (of_sizes.at_most(0, factor) && of_sizes.at_most(remainder, 0));
}

class SizeGuards {
 public:
  SizeGuards(const ir::Directive& directive, Interpreter& interpreter)
      : directive_(directive), interpreter_(interpreter), machine_(interpreter.machine()) {}

  const Node* without_guards(const Node& condition);

 private:
  bool is_guard(const Node& test);
  bool is_empty_unless(const Fact& test, const ir::Item& item);
  bool is_behind(const Value& pointer, const ir::Item& item);
  Value peek(const Node& node);

  const ir::Directive& directive_;
  Interpreter& interpreter_;
  Machine& machine_;
  bool is_ruled_out_ = false;  // a test surely fails, so the program evaluates nothing after it
};

const Node* SizeGuards::without_guards(const Node& condition) {
  if (condition.op != Op::kAnd) return !is_ruled_out_ && is_guard(condition) ? nullptr : &condition;
  const Node* left = without_guards(condition[0]);
  const Node* right = without_guards(condition[1]);
  if (left && right) return &condition;
  return left ? left : right;
}

bool SizeGuards::is_guard(const Node& test) {
  const Value value = peek(tested_value(test));
  if (value.points_somewhere()) {
    return llvm::all_of(directive_.items,
                        [&](const ir::Item& item) { return is_behind(value, item); });
  }
  if (!value.is_integer()) return false;
  const Fact fact = machine_.prover().truth_of(value.number);
  const std::optional<bool> outcome = machine_.prover().decide(fact);
  if (outcome == true) return true;
  const bool is_about_size =
      !fact.subject.is_constant() && llvm::all_of(directive_.items, [&](const ir::Item& item) {
        return is_empty_unless(fact, item);
      });
  is_ruled_out_ = outcome == false && !is_about_size;
  return is_about_size;
}

bool SizeGuards::is_empty_unless(const Fact& test, const ir::Item& item) {
  const auto vanishes = [&](const Value& size) {
    return size.is_integer() && vanishes_unless(test, size.number, machine_.symbols);
  };
  if (vanishes(peek(item.bytes))) return true;
  // The bytes of an array with gaps are no multiple of its extents.
  Value elements = Value::integer(1);
  for (const ir::Axis& axis : item.axes)
    elements = apply(machine_, Op::kMultiply, elements, peek(axis.extent));
  return vanishes(elements);
}

bool SizeGuards::is_behind(const Value& pointer, const ir::Item& item) {
  const Value data = peek(item.shape == ir::Shape::kPointer ? item.pointee : item.address);
  return data.points_somewhere() && !pointer.loss && data.targets() == pointer.targets();
}

// Closes the loops that a subscript such as `rows[0:n]` opens.
Value SizeGuards::peek(const Node& node) {
  const std::size_t outer_loops = machine_.loops.size();
  Value value = interpreter_.evaluate(node);
  machine_.loops.resize(outer_loops);
  return value;
}

}  // namespace

const Node* without_size_guards(const ir::Directive& directive, Interpreter& interpreter) {
  if (!directive.condition) return nullptr;
  if (directive.construct == ir::Construct::kKernel || directive.items.empty())
    return &directive.condition;
  State& state = interpreter.machine().state;
  const State before = state;
  const Node* rest = SizeGuards(directive, interpreter).without_guards(directive.condition);
  if (state.is_live) return rest;
  // The condition has kept the program from evaluating something that it cannot.
  state = before;
  return &directive.condition;
}

}  // namespace ferry::analysis
