// Short ways for a front end to make the most common nodes.
#pragma once

#include "checker/ir/node.h"

namespace ferry::ir {

inline constexpr std::int64_t kPointerSize = 8;

inline Node local(std::int64_t number) {
  return make(Op::kLocal).valued(number);
}

inline bool is_number(const Node& node, std::int64_t number) {
  return node.op == Op::kConstant && node.text.empty() && node.value == number;
}

inline Node add(Node left, Node right) {
  return is_number(right, 0) ? left : make(Op::kAdd, std::move(left), std::move(right));
}

inline Node subtract(Node left, Node right) {
  return is_number(right, 0) ? left : make(Op::kSubtract, std::move(left), std::move(right));
}

inline Node multiply(Node left, Node right) {
  if (is_number(right, 1) || is_number(left, 0)) return left;
  return make(Op::kMultiply, std::move(left), std::move(right));
}

inline Node load(Node address, Scalar scalar, std::int64_t size = kPointerSize) {
  return make(Op::kLoad, std::move(address)).yielding(scalar).valued(size);
}

inline Node load_pointer(Node address) {
  return load(std::move(address), Scalar::kAddress);
}

inline Node store(Node address, Node value, Scalar scalar, std::int64_t size = kPointerSize) {
  return make(Op::kStore, std::move(address), std::move(value)).yielding(scalar).valued(size);
}

template <typename... Nodes>
Node then(Nodes... nodes) {
  return make(Op::kSequence, std::move(nodes)...);
}

// Gives the flag to every node of these kinds within the code.
void set_flag(Node& code, std::initializer_list<Op> kinds, Flag flag);

// A kCount if the loop steps one variable towards a limit and nothing else changes either, and
// otherwise a kLoop.
Node loop(Node condition, Node body, Node step);

bool has_call(const Node& code);

}  // namespace ferry::ir
