#include "checker/analysis/memory/aliases.h"

#include <llvm/ADT/STLExtras.h>
#include "checker/analysis/limits.h"

namespace ferry::analysis {
namespace {

using ir::Node;
using ir::Op;

bool are_alike(const Node& left, const Node& right) {
  return left.op == right.op && left.value == right.value &&
         std::ranges::equal(left.operands, right.operands, are_alike);
}

bool contains(const Node& whole, const Node& part) {
  return are_alike(whole, part) ||
         llvm::any_of(whole.operands, [&](const Node& operand) { return contains(operand, part); });
}

bool is_variable(const Node& address) {
  return address.op == Op::kLocal || address.op == Op::kGlobal;
}

// Of an address such as &p->member, where `p` is a variable.
std::optional<std::int64_t> member_offset(const Node& address) {
  if (address.op == Op::kLoad && is_variable(address[0])) return 0;
  if (address.op != Op::kAdd || address[1].op != Op::kConstant) return std::nullopt;
  const std::optional<std::int64_t> base = member_offset(address[0]);
  return base ? std::optional(*base + address[1].value) : std::nullopt;
}

// A path on which the pointer that leads to the member is null cannot read it.
bool holds_in(const Alias& alias, const std::vector<Alias>& others) {
  return llvm::any_of(others, [&](const Alias& other) {
    if (other.function != alias.function) return false;
    if (are_alike(*other.load, *alias.load)) return other.value == alias.value;
    return other.value.is_null() && contains(*alias.load, *other.load);
  });
}

}  // namespace

void add_alias(State& state, const ir::Function& function, const Node& load, const Value& value) {
  if (!state.is_live || load.op != Op::kLoad || load.scalar != ir::Scalar::kAddress) return;
  const bool is_of_use =
      value.is_null() ? is_variable(load[0]) : value.is_address() && member_offset(load[0]);
  if (!is_of_use) return;
  if (state.aliases.size() >= limits::kMostAliases) state.aliases.erase(state.aliases.begin());
  state.aliases.push_back({&function, &load, value});
}

const Value* find_alias(const State& state, const ir::Function& function, const Node& load) {
  for (const Alias& alias : llvm::reverse(state.aliases)) {
    if (alias.value.is_address() && alias.function == &function && are_alike(*alias.load, load))
      return &alias.value;
  }
  return nullptr;
}

void forget_aliases(State& state, const Node& store) {
  if (store.scalar != ir::Scalar::kAddress) return;
  const Node& address = store[0];
  std::erase_if(state.aliases, [&](const Alias& alias) {
    if (is_variable(address)) return contains(*alias.load, address);
    const std::optional<std::int64_t> offset = member_offset(address);
    return !offset || !alias.value.is_address() || offset == member_offset((*alias.load)[0]);
  });
}

void join_aliases(std::vector<Alias>& aliases, const std::vector<Alias>& others) {
  const std::vector<Alias> own = std::exchange(aliases, {});
  for (const Alias& alias : own) {
    if (holds_in(alias, others)) aliases.push_back(alias);
  }
  for (const Alias& alias : others) {
    if (holds_in(alias, own) && !holds_in(alias, aliases)) aliases.push_back(alias);
  }
}

}  // namespace ferry::analysis
