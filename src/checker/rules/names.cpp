#include "checker/rules/names.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "checker/analysis/memory.h"

namespace ferry::rules {
namespace {

using namespace analysis;
using report::Data;
using Kind = ir::Type::Kind;
namespace syntax = report::syntax;

constexpr std::size_t kMostPlaces = 2000;
constexpr std::size_t kLongestName = 60;

// A loop's counter ends up equal to its limit, and is still no name for it.
void collect_counters(const ir::Node& node, std::set<std::pair<ir::Op, std::int64_t>>& counters) {
  if (node.op == ir::Op::kCount) counters.emplace(node[0][0].op, node[0][0].value);
  for (const ir::Node& operand : node.operands) collect_counters(operand, counters);
}

std::string plus(const std::string& text, std::int64_t constant) {
  return constant == 0
             ? text
             : fmt::format("{} {} {}", text, constant > 0 ? '+' : '-', std::abs(constant));
}

}  // namespace

Names::Names(Trace& trace, const State& state, const Step* step) : trace_(trace), state_(state) {
  if (!step) return;
  const ir::Function& function = *step->function;
  const ir::Span here{step->node->span.file, step->node->span.begin, step->node->span.begin};
  std::set<std::pair<ir::Op, std::int64_t>> counters;
  collect_counters(function.body, counters);

  std::map<std::string, std::int64_t> visible;
  for (const auto& [number, variable] : llvm::enumerate(function.variables)) {
    if (!variable.name.empty() && variable.scope.contains(here)) visible[variable.name] = number;
  }
  for (const auto& [number, variable] : llvm::enumerate(function.variables)) {
    const auto found = visible.find(variable.name);
    if (found == visible.end() || found->second != static_cast<std::int64_t>(number) ||
        counters.contains({ir::Op::kLocal, number}))
      continue;
    add_variable(variable, trace.local(function, number));
  }
  for (const ir::Global& global : trace.program.unit(function.unit).globals) {
    const ir::Variable& variable = global.variable;
    const bool is_in_scope = (!variable.scope || variable.scope.contains(here)) &&
                             (variable.span.file != here.file || variable.span.begin < here.begin);
    if (is_in_scope && !visible.contains(variable.name) &&
        !counters.contains({ir::Op::kGlobal, global.id}))
      add_variable(variable, trace.global(global.id));
  }
  for (std::size_t index = 0; index < std::min(places_.size(), kMostPlaces); ++index)
    expand(Place(places_[index]));
}

void Names::add_variable(const ir::Variable& variable, ObjectId object) {
  if (!trace_.find(state_, object) || variable.name.empty()) return;
  Value address = Value::address(object);
  if (variable.is_reference)
    address = peek(trace_, state_, address, sizeof(void*), ir::Scalar::kAddress);
  if (variable.is_self) own_class_ = trace_.program.type(variable.type).element;
  if (address.is_address()) places_.push_back({variable.name, address, variable.type});
}

void Names::add_members(const Place& owner, bool through_pointer) {
  if (owner.text.size() > kLongestName) return;
  for (const ir::Type::Member& member : trace_.program.type(owner.type).members) {
    if ((!member.is_public && owner.type != own_class_) || member.name.empty()) continue;
    places_.push_back({syntax::member(owner.text, through_pointer, member.name),
                       owner.address.plus(member.offset), member.type,
                       owner.is_call || member.is_accessor});
  }
}

void Names::expand(const Place& place) {
  const ir::Type& type = trace_.program.type(place.type);
  const std::int64_t element_size = trace_.program.type(type.element).size;
  if (type.kind == Kind::kRecord) add_members(place, false);
  if (type.kind == Kind::kArray)
    bases_.push_back(
        {place.text, place.address, element_size, place.is_call, place.address.object});
  if (type.kind == Kind::kInteger) {
    const Value value = peek(trace_, state_, place.address, type.size, ir::Scalar::kInteger);
    if (value.is_integer() && !value.number.is_constant())
      numbers_.push_back({place.text, value.number});
  }
  if (type.kind != Kind::kPointer) return;
  const Value pointee = peek(trace_, state_, place.address, type.size, ir::Scalar::kAddress);
  if (!pointee.is_address() || pointee.side == Side::kDevice) return;
  const bool is_new =
      llvm::count_if(bases_, [&](const Base& base) { return base.address == pointee; }) < 2;
  bases_.push_back({place.text, pointee, element_size, place.is_call, place.address.object});
  if (is_new) add_members({place.text, pointee, type.element, place.is_call}, true);
}

std::optional<std::string> Names::spell(const Polynomial& number) const {
  if (number.is_constant()) return std::to_string(number.constant_term());
  if (const auto id = number.as_symbol(); id && !trace_.symbols[*id].name.empty())
    return trace_.symbols[*id].name;
  const Number* nearest = nullptr;
  for (const Number& known : numbers_) {
    const Polynomial rest = number - known.value;
    if (rest == 0) return known.text;
    if (rest.is_constant() && !nearest) nearest = &known;
  }
  if (nearest) return plus(nearest->text, (number - nearest->value).constant_term());
  std::optional<std::string> product = spell_product(number);
  return product ? product : spell_sum(number);
}

std::optional<std::string> Names::spell_product(const Polynomial& number) const {
  for (const Number& factor : llvm::reverse(numbers_)) {
    const auto [quotient, remainder] = number.divide(factor.value);
    if (remainder != 0 || quotient.is_constant()) continue;
    if (const auto rest = spell(quotient))
      return fmt::format("{} * {}", syntax::operand(*rest), factor.text);
  }
  return std::nullopt;
}

std::optional<std::string> Names::spell_sum(const Polynomial& number) const {
  std::vector<Polynomial::Term> terms = number.terms();
  std::ranges::stable_partition(terms,
                                [](const Polynomial::Term& term) { return term.coefficient > 0; });
  std::string text;
  for (const Polynomial::Term& term : terms) {
    std::vector<std::string> factors;
    if (std::abs(term.coefficient) != 1)
      factors.push_back(std::to_string(std::abs(term.coefficient)));
    for (const SymbolId id : term.factors) {
      const std::optional<std::string> name = spell_symbol(id);
      if (!name) return std::nullopt;
      factors.push_back(number.as_symbol() ? *name : syntax::operand(*name));
    }
    text += term.coefficient > 0 ? (text.empty() ? "" : " + ") : (text.empty() ? "-" : " - ");
    text += llvm::join(factors, " * ");
  }
  return plus(text, number.constant_term());
}

std::optional<std::string> Names::spell_symbol(SymbolId id) const {
  const Symbol& symbol = trace_.symbols[id];
  if (!symbol.name.empty()) return symbol.name;
  for (const Number& known : numbers_) {
    const Polynomial rest = Polynomial::symbol(id) - known.value;
    if (rest.is_constant()) return plus(known.text, rest.constant_term());
  }
  if (symbol.kind == Symbol::Kind::kQuotient) {
    const auto dividend = spell(symbol.left);
    const auto divisor = spell(symbol.right);
    if (dividend && divisor)
      return fmt::format("{} / {}", syntax::operand(*dividend),
                         divisor->find(' ') == std::string::npos ? *divisor : "(" + *divisor + ")");
  }
  if (symbol.kind != Symbol::Kind::kNamed) return std::nullopt;
  has_guessed_ = true;
  for (const Number& known : numbers_) {
    if (trace_.symbols.fold(known.value) == symbol.left) return known.text;
  }
  return std::to_string(symbol.left.constant_term());
}

std::optional<Data> Names::section(const std::string& name, const Polynomial& base,
                                   std::int64_t element_size, const Region& region) const {
  if (!region.is_bounded() || element_size == 0) return std::nullopt;
  // Rounds outwards, so that one member of each element gives whole elements.
  const Polynomial::Division first = (region.start - base).divide(element_size);
  const Polynomial::Division last = (region.end() - 1 - base).divide(element_size);
  if (!first.remainder.is_constant() || !last.remainder.is_constant()) return std::nullopt;
  has_guessed_ = false;
  const auto lower = spell(first.quotient);
  const auto length = spell(last.quotient - first.quotient + 1);
  if (!lower || !length) return std::nullopt;
  return Data{name, *lower, *length, false, has_guessed_};
}

std::optional<Data> Names::shortest_section(ObjectId object, const Region& region,
                                            std::optional<ObjectId> holder) const {
  std::optional<Data> best;
  const auto cost = [](const Data& data) {
    return std::tuple(data.is_call, data.is_guess, data.lower != "0");
  };
  for (const Base& base : bases_) {
    if (base.address.object != object || (holder && base.holder != *holder)) continue;
    if (Prover(trace_.symbols).less(region.start, base.address.number)) continue;
    std::optional<Data> found = section(base.text, base.address.number, base.element_size, region);
    if (found) found->is_call = base.is_call;
    if (found && (!best || cost(*found) < cost(*best))) best = std::move(found);
  }
  return best;
}

std::optional<Data> Names::data(ObjectId object, const Region& region) const {
  if (!region.is_bounded()) return std::nullopt;
  const Prover prover(trace_.symbols);
  for (const Place& place : places_) {
    if (place.address.object != object || place.is_call ||
        !prover.equal(place.address.number, region.start))
      continue;
    if (prover.equal(region.end() - region.start, trace_.program.type(place.type).size))
      return Data{place.text};
  }
  return shortest_section(object, region, std::nullopt);
}

std::optional<Data> Names::data_through(ObjectId holder, ObjectId object,
                                        const Region& region) const {
  return shortest_section(object, region, holder);
}

}  // namespace ferry::rules
