// The walker's expressions.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/placement/flow/walker.h"

namespace ferry::placement {

using ir::Node;
using ir::Op;
using Kind = Symbol::Kind;

Polynomial Walker::evaluate(const Node& node) {
  if (!cursor_.path && node.op != Op::kSequence) return 0;
  const llvm::SaveAndRestore source(cursor_.code, &node);
  switch (node.op) {
    case Op::kNothing:
    case Op::kLiteral:
      return 0;
    case Op::kConstant:
      return node.text.empty() ? node.value : symbols_.constant(node.text, node.value);
    case Op::kLocal:
      return variable(*call_->activation, node.value);
    case Op::kOuter:
      for (const Call* open = call_; open; open = open->caller) {
        if (open->activation->function().id == node[0].value)
          return variable(*open->activation, node.value);
      }
      return unknown(ir::Scalar::kAddress);
    case Op::kGlobal:
      return global(node.value);
    case Op::kFunction:
      return symbols_.pointer(Targets(pointers_.function(node.value)));
    case Op::kWithin:
      return symbols_.subscript(evaluate(node[0]), node.value);
    case Op::kEach: {
      const Polynomial first = evaluate(node[0]);
      const Polynomial count = evaluate(node[1]);
      each_.push_back({*symbols_.unknown().as_symbol(), first, count});
      return Polynomial::symbol(each_.back().counter);
    }
    case Op::kLet:
      return call_->lets[node.value] = evaluate(node[0]);
    case Op::kRecall:
      return call_->lets[node.value];
    case Op::kSurely:
      return decide(node[0], true).outcome.value_or(false) ? 1 : 0;
    case Op::kOtherwise: {
      const Polynomial value = evaluate(node[0]);
      return symbols_.is_opaque(value) ? evaluate(node[1]) : value;
    }
    case Op::kAnd:
    case Op::kOr:
      evaluate(node[0]);
      perhaps({[&] { return evaluate(node[1]); }, [] { return Polynomial(); }});
      return symbols_.unknown();
    case Op::kDeviceAddress:
    case Op::kHostAddress:
      throw Refusal{node.span,
                    "this asks the runtime for an address, so the data's uses cannot be followed"};
    default:
      if (node.op >= Op::kAdd && node.op <= Op::kMaximum) return arithmetic(node);
      if (node.op >= Op::kLoad && node.op <= Op::kComplete) return change_storage(node);
      if (node.op >= Op::kStatement) return control(node);
      evaluate_all(node);
      return unknown(node.scalar);
  }
}

Polynomial Walker::evaluate_all(const Node& node) {
  Polynomial last;
  for (const Node& operand : node.operands) last = evaluate(operand);
  return last;
}

Polynomial Walker::arithmetic(const Node& node) {
  const Polynomial left = evaluate(node[0]);
  const Polynomial right = evaluate(node[1]);
  if (node.op == Op::kAdd) return left + right;
  if (node.op == Op::kMultiply) return symbols_.multiply(left, right);
  if (node.op != Op::kSubtract) return symbols_.operation(node.op, left, right);
  const bool is_of_two_blocks =
      symbols_.base_of(right) && symbols_.base_of(left) != symbols_.base_of(right);
  return is_of_two_blocks ? symbols_.unknown() : left - right;
}

Polynomial Walker::variable(Activation& owner, std::int64_t number) {
  const auto [entry, is_new] = owner.variables.try_emplace(number);
  if (!is_new) return entry->second;
  return entry->second =
             symbols_.add({.kind = Kind::kVariable,
                           .activation = &owner,
                           .number = number,
                           .is_address = true,
                           .targets = Targets(pointers_.variable(*owner.frame, number))});
}

Polynomial Walker::global(ir::Id id) {
  const auto [entry, is_new] = globals_.try_emplace(id);
  if (!is_new) return entry->second;
  return entry->second = symbols_.add({.kind = Kind::kVariable,
                                       .number = id,
                                       .is_address = true,
                                       .targets = Targets(pointers_.global(id))});
}

Polynomial Walker::unknown(ir::Scalar scalar) {
  if (scalar != ir::Scalar::kAddress) return symbols_.unknown();
  return symbols_.pointer(pointers_.unknown_pointer());
}

Polynomial Walker::either(llvm::ArrayRef<Polynomial> values) {
  if (values.empty()) return 0;
  if (llvm::all_equal(values)) return values.front();
  Targets targets;
  for (const Polynomial& value : values) targets.add(symbols_.targets_of(value));
  return targets.empty() ? symbols_.unknown() : symbols_.pointer(std::move(targets));
}

}  // namespace ferry::placement
