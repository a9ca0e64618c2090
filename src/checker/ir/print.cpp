#include "checker/ir/print.h"

#include <fmt/ostream.h>

#include <algorithm>
#include <array>

namespace ferry::ir {
namespace {

// In the order of their enumerators.
constexpr std::array kOps{
    "nothing",        "unknown",      "input",      "constant",  "local",     "outer",
    "global",         "function",     "literal",    "add",       "subtract",  "multiply",
    "divide",         "remainder",    "minimum",    "maximum",   "bit-and",   "bit-or",
    "less",           "equal",        "and",        "or",        "not",       "within",
    "each",           "let",          "recall",     "surely",    "otherwise", "load",
    "store",          "previous",     "read",       "write",     "copy",      "declare",
    "end-life",       "allocate",     "resize",     "free",      "escape",    "complete",
    "device-address", "host-address", "is-present", "on-device", "statement", "sequence",
    "scope",          "if",           "loop",       "count",     "jump",      "label",
    "return",         "stop",         "call",       "method",    "threads",   "exclusive",
    "directive"};
static_assert(kOps.size() == static_cast<std::size_t>(Op::kDirective) + 1);
constexpr std::array kConstructs{"region", "kernel", "enter", "exit", "update", "wait"};
constexpr std::array kActions{"map", "update", "attach", "private", "look-up", "trusted"};

class Printer {
 public:
  Printer(std::ostream& out, const Unit& unit, const Function& function)
      : out_(out), unit_(unit), function_(function) {}

  void print(const Node& node, int depth) {
    if (!node) return;
    fmt::print(out_, "{:{}}{}{}\n", "", 2 * depth, kOps[static_cast<int>(node.op)], detail(node));
    if (node.op == Op::kDirective) {
      for (const Item& item : function_.directives[node.value].items) print(item, depth + 1);
    }
    for (const Node& operand : node.operands) print(operand, depth + 1);
  }

 private:
  void print(const Item& item, int depth) {
    fmt::print(out_, "{:{}}{} '{}'{}{}{}{}\n", "", 2 * depth,
               kActions[static_cast<int>(item.action)], item.name,
               item.to_device ? " to-device" : "", item.to_host ? " to-host" : "",
               item.must_be_present ? " present" : "", item.implicit ? " implicit" : "");
    print(item.address, depth + 1);
    print(item.bytes, depth + 1);
  }

  std::string detail(const Node& node) const {
    if (node.op == Op::kLocal)
      return fmt::format(" {} {}", node.value, function_.variables[node.value].name);
    if (node.op == Op::kDirective)
      return fmt::format(" {}",
                         kConstructs[static_cast<int>(function_.directives[node.value].construct)]);
    if (const auto global = std::ranges::find(unit_.globals, node.value, &Global::id);
        node.op == Op::kGlobal && global != unit_.globals.end())
      return " " + global->variable.name;
    if (const auto callee = std::ranges::find(unit_.functions, node.value, &Function::id);
        node.op == Op::kFunction && callee != unit_.functions.end())
      return " " + callee->name;
    return node.value != 0 || node.op == Op::kConstant ? fmt::format(" {}", node.value) : "";
  }

  std::ostream& out_;
  const Unit& unit_;
  const Function& function_;
};

}  // namespace

void print(std::ostream& out, const Unit& unit) {
  for (const Function& function : unit.functions) {
    if (!function.body) continue;
    fmt::print(out, "function {}\n", function.name);
    Printer(out, unit, function).print(function.body, 1);
  }
}

}  // namespace ferry::ir
