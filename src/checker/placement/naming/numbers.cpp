// Writes sizes and subscripts, in the names of names.cpp.
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

#include "checker/placement/limits.h"
#include "checker/placement/naming/names.h"

namespace ferry::placement {
namespace {

using ir::Op;
using Kind = Symbol::Kind;

// In parentheses, if it has an operator outside any.
std::string operand(const std::string& text, bool is_in_sum = false) {
  int depth = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    depth += text[index] == '(' || text[index] == '['   ? 1
             : text[index] == ')' || text[index] == ']' ? -1
                                                        : 0;
    const bool is_operator =
        text[index] == ' ' && (!is_in_sum || text[index + 1] == '+' || text[index + 1] == '-');
    if (depth == 0 && (is_operator || text.front() == '-')) return "(" + text + ")";
  }
  return text;
}

}  // namespace

std::optional<std::string> Names::number(const Polynomial& value) const {
  if (value.is_constant()) return std::to_string(value.constant_term());
  const llvm::SaveAndRestore deeper(open_numbers_, open_numbers_ + 1);
  if (open_numbers_ > 2 * limits::kDeepestName) return std::nullopt;
  if (const std::optional<SymbolId> stored = flow_.symbols.find_stored(value)) {
    if (std::optional<std::string> name = held(*stored)) return name;
  }
  const std::optional<std::string> as_written = sum(value);
  const Polynomial flat = flow_.symbols.without_brackets(value);
  const std::optional<std::string> simplified = flat == value ? std::nullopt : sum(flat);
  return simplified && (!as_written || simplified->size() < as_written->size()) ? simplified
                                                                                : as_written;
}

std::optional<std::string> Names::sum(const Polynomial& value) const {
  if (const std::optional<SymbolId> lone = value.as_symbol()) return factor(*lone);
  std::string added;
  std::string taken;
  const auto append = [&](std::int64_t sign, const std::string& product) {
    (sign > 0 ? added : taken) += (sign < 0 ? " - " : added.empty() ? "" : " + ") + product;
  };
  for (const Polynomial::Term& term : value.terms()) {
    std::vector<std::string> factors;
    if (std::abs(term.coefficient) != 1)
      factors.push_back(std::to_string(std::abs(term.coefficient)));
    for (const SymbolId id : term.factors) {
      const std::optional<std::string> text = factor(id);
      if (!text) return std::nullopt;
      factors.push_back(operand(*text, !llvm::StringRef(*text).contains(" / ") &&
                                           !llvm::StringRef(*text).contains(" % ")));
    }
    append(term.coefficient, fmt::format("{}", fmt::join(factors, " * ")));
  }
  if (value.constant_term() != 0 || value.is_constant())
    append(value.constant_term() < 0 ? -1 : 1, std::to_string(std::abs(value.constant_term())));
  return added.empty() ? "-" + taken.substr(std::strlen(" - ")) : added + taken;
}

std::optional<std::string> Names::held(SymbolId id) const {
  std::optional<std::string> best;
  for (const Polynomial& holder : holders_of(id)) {
    for (const Name& name : objects_at(holder, open_numbers_ - 1)) {
      const bool is_integer = name.is_number || type_of(name).kind == ir::Type::Kind::kInteger;
      if (is_integer &&
          (!best || std::pair(name.text.size(), name.text) < std::pair(best->size(), *best)))
        best = name.text;
    }
  }
  return best;
}

// After `p[n++] = x`, the subscript is `n - 1`.
std::optional<std::string> Names::before_step(SymbolId id) const {
  for (const std::int64_t step : {1, -1}) {
    const std::optional<SymbolId> next = flow_.symbols.find_stored(Polynomial::symbol(id) + step);
    if (const std::optional<std::string> name = next ? held(*next) : std::nullopt)
      return *name + (step > 0 ? " - 1" : " + 1");
  }
  return std::nullopt;
}

// A plain number is written only in the function that it comes from, where it is changed with it.
std::optional<std::string> Names::factor(SymbolId id) const {
  const Symbol& symbol = flow_.symbols[id];
  if (symbol.kind == Kind::kConstant && sees_constant(symbol)) return symbol.text;
  if (std::optional<std::string> name = held(id)) return name;
  if (symbol.kind == Kind::kOperation) return operation(symbol);
  if (std::optional<std::string> old = before_step(id)) return old;
  if (!symbol.definition || symbol.kind == Kind::kConstant) return std::nullopt;
  if (symbol.definition->is_constant() && symbol.activation != site.activation) return std::nullopt;
  return sum(*symbol.definition);
}

std::optional<std::string> Names::operation(const Symbol& symbol) const {
  const std::optional<std::string> left = number(symbol.operands[0]);
  const std::optional<std::string> right = number(symbol.operands[1]);
  if (!left || !right) return std::nullopt;
  if (symbol.op == Op::kDivide) return operand(*left) + " / " + operand(*right);
  if (is_fortran())
    return fmt::format("{}({}, {})",
                       symbol.op == Op::kMinimum   ? "min"
                       : symbol.op == Op::kMaximum ? "max"
                                                   : "mod",
                       *left, *right);
  if (symbol.op == Op::kRemainder) return operand(*left) + " % " + operand(*right);
  return fmt::format("({0} {2} {1} ? {0} : {1})", *left, *right,
                     symbol.op == Op::kMinimum ? '<' : '>');
}

bool Names::sees_constant(const Symbol& constant) const {
  const ir::Function& function = site.activation->function();
  const std::int64_t value = constant.definition->constant_term();
  if (is_hidden(constant.text, nullptr)) return false;
  if (function.constants) {
    return llvm::any_of(*function.constants, [&](const auto& known) {
      return llvm::StringRef(known.first).equals_insensitive(constant.text) &&
             known.second == value;
    });
  }
  const auto is_in_other_function = [&](std::uint32_t offset) {
    return llvm::any_of(unit.functions, [&](const ir::Function& other) {
      return other.id != function.id && other.has_source &&
             other.declaration.contains({unit.id, offset, offset});
    });
  };
  const ir::Span& place = site.position.statement;
  if (const auto used = unit.constants.find(constant.text); used != unit.constants.end()) {
    const auto [offset, there] = *used->second.begin();
    return used->second.size() == 1 && there == value &&
           (place.file == unit.id
                ? offset < place.begin && !is_in_other_function(offset)
                : llvm::StringRef(sources_.text(function.declaration)).contains(constant.text));
  }
  const llvm::Regex definition("^[[:blank:]]*#[[:blank:]]*define[[:blank:]]+" +
                                   llvm::Regex::escape(constant.text) + "[[:blank:]]",
                               llvm::Regex::Newline);
  const auto is_header_of_user = [&](const auto& file) {
    return file.first != unit.id &&
           llvm::any_of(program_.units(),
                        [&](const ir::Unit* other) {
                          const auto used = other->constants.find(constant.text);
                          return used != other->constants.end() && used->second.contains(0) &&
                                 other->files.contains(file.first);
                        }) &&
           definition.match(sources_.text(file.first));
  };
  return place.file == unit.id && llvm::any_of(unit.files, is_header_of_user);
}

}  // namespace ferry::placement
