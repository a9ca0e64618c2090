#include "checker/analysis/memory/alternatives.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ferry::analysis {

bool is_ruled_out(const ObjectState& object, std::span<const Fact> facts, const Symbols& symbols) {
  return llvm::any_of(object.exists_if, [&](const Fact& condition) {
    return llvm::any_of(facts, [&](const Fact& fact) {
      return fact.subject.any_symbol([&](SymbolId id) { return condition.subject.mentions(id); }) &&
             Prover(symbols, {&fact, 1}).decide(condition) == false;
    });
  });
}

bool exclude_each_other(const Machine& machine, ObjectId left, ObjectId right) {
  return is_ruled_out(machine.look(left), machine.look(right).exists_if, machine.symbols);
}

bool is_decisive(const Value& value) {
  return value.is_decisive || value.is_null() || value.kind == Value::Kind::kUnset ||
         (value.is_address() && !value.may_be_null);
}

bool has_alternatives(const Value& value) {
  return value.kind == Value::Kind::kAmbiguous && value.is_decisive;
}

Value address_in(const Value& address, ObjectId candidate) {
  Value single = Value::address(candidate, address.side).plus(address.number);
  single.may_be_null = address.may_be_null;
  single.is_decisive = address.is_decisive;
  single.null_test = address.null_test;
  return single;
}

Value narrow(Value address, llvm::function_ref<bool(ObjectId)> is_absent) {
  if (llvm::all_of(address.candidates, is_absent) ||
      std::erase_if(address.candidates, is_absent) == 0)
    return address;
  return address.candidates.size() == 1 && !address.loss
             ? address_in(address, address.candidates.front())
             : address;
}

Value narrow(const Machine& machine, Value address) {
  if (address.candidates.empty()) return address;
  return narrow(std::move(address), [&](ObjectId id) {
    return is_ruled_out(machine.look(id), machine.state.facts, machine.symbols);
  });
}

const Loss* act_on_alternatives(Machine& machine, llvm::ArrayRef<std::vector<ObjectId>> groups,
                                const ir::Span& span, llvm::function_ref<void()> act) {
  std::vector<Event> faults;
  {
    const llvm::SaveAndRestore hold(machine.held_faults, groups.empty() ? nullptr : &faults);
    act();
  }
  const Loss* loss = nullptr;
  for (const Event& fault : faults) {
    const ObjectId subject = object_of(fault).value_or(kNoObject);
    const auto has_it = [&](ObjectId id) {
      return llvm::any_of(faults, [&](const Event& other) {
        return other.index() == fault.index() && object_of(other) == id;
      });
    };
    const auto leaves_it_open = [&](const std::vector<ObjectId>& group) {
      return llvm::is_contained(group, subject) && !llvm::all_of(group, has_it);
    };
    if (llvm::none_of(groups, leaves_it_open)) {
      machine.report(fault);
      continue;
    }
    loss = machine.keep({LossKind::kOneOfSeveral, span});
    machine.edit(subject).doubt = loss;
  }
  return loss;
}

}  // namespace ferry::analysis
