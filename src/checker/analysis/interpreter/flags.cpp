#include "checker/analysis/interpreter/flags.h"

#include <llvm/ADT/STLExtras.h>

#include "checker/analysis/algebra/witness.h"
#include "checker/analysis/limits.h"
#include "checker/analysis/memory/arithmetic.h"
#include "checker/analysis/memory/memory.h"

namespace ferry::analysis {
namespace {

bool is_testable_flag(const Symbols& symbols, const Value& value) {
  if (!value.is_integer() || value.number.terms().size() > limits::kMostTermsOfFlag ||
      !is_testable(value.number, symbols))
    return false;
  const auto is_natural = [&](const Polynomial& number) {
    return Prover(symbols).decide({number, Fact::Relation::kNatural}) == true;
  };
  return is_natural(value.number) && is_natural(1 - value.number);
}

}  // namespace

std::optional<Fact> parting_test(const Machine& machine, const State& path, const State& other) {
  if (machine.kernel) return std::nullopt;
  for (const Fact& fact : llvm::reverse(path.facts)) {
    if (llvm::is_contained(other.facts, fact)) continue;
    if (llvm::is_contained(other.facts, fact.negated()) && !machine.varies(fact.subject) &&
        is_testable(fact.subject, machine.symbols))
      return fact;
  }
  return std::nullopt;
}

std::optional<Fact> conjunction(Machine& machine, const State& path, const State& other) {
  if (machine.kernel) return std::nullopt;
  Polynomial failures;
  for (const Fact& fact : path.facts) {
    if (llvm::is_contained(other.facts, fact)) continue;
    if (machine.varies(fact.subject) || !is_testable(fact.subject, machine.symbols))
      return std::nullopt;
    failures = failures + truth(machine, fact.negated());
  }
  if (failures.is_constant()) return std::nullopt;
  return machine.prover().truth_of(failures).negated();
}

Value either_by(Machine& machine, const std::optional<Fact>& test, const Value& left,
                const Value& right) {
  if (!test || !is_testable_flag(machine.symbols, left) ||
      !is_testable_flag(machine.symbols, right))
    return either(left, right, machine.innermost_loop(), machine.symbols);
  return Value::integer(right.number + truth(machine, *test) * (left.number - right.number));
}

}  // namespace ferry::analysis
