#include "checker/evidence/names.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "checker/analysis/memory/memory.h"
#include "checker/evidence/axes.h"
#include "checker/report/scanning.h"

namespace ferry::evidence {
namespace {

using namespace analysis;
using report::Data;
using Kind = ir::Type::Kind;
using Counters = std::set<std::pair<ir::Op, std::int64_t>>;
namespace syntax = report::syntax;

constexpr std::size_t kMostPlaces = 2000;
constexpr std::size_t kLongestName = 60;

// A loop's counter ends up equal to its limit, and is still no name for it.
void collect_counters(const ir::Node& node, Counters& counters) {
  if (node.op == ir::Op::kCount) counters.emplace(node[0][0].op, node[0][0].value);
  for (const ir::Node& operand : node.operands) collect_counters(operand, counters);
}

std::string plus(const std::string& text, std::int64_t constant) {
  return constant == 0
             ? text
             : fmt::format("{} {} {}", text, constant > 0 ? '+' : '-', std::abs(constant));
}

}  // namespace

Names::Names(Trace& trace, const State& state, const Step* step, const report::Sources& sources,
             Purpose purpose)
    : trace_(trace), state_(state), sources_(sources), purpose_(purpose) {
  if (!step) return;
  function_ = step->function;
  const ir::Unit& unit = trace.program.unit(function_->unit);
  language_ = unit.language;
  ir::Span here{step->node->span.file, step->node->span.begin, step->node->span.begin};
  // An included statement sees at least what the last statement of its function does.
  if (const ir::Span& whole = function_->declaration; whole && whole.file != here.file)
    here = {whole.file, whole.end - 1, whole.end - 1};
  here_ = here;
  add_locals(*function_, step->activation, here);
  if (function_->host) add_locals(*trace.program.function(function_->host), 0, here);
  Counters counters;
  collect_counters(function_->body, counters);
  for (const ir::Global& global : unit.globals) {
    const ir::Variable& variable = global.variable;
    const bool is_in_scope = (!variable.scope || variable.scope.contains(here)) &&
                             (variable.span.file != here.file || variable.span.begin < here.begin);
    if (is_in_scope && !hidden_.contains(variable.name) &&
        !counters.contains({ir::Op::kGlobal, global.id}))
      add_variable(variable, trace.global(global.id));
  }
  for (std::size_t index = 0; index < std::min(places_.size(), kMostPlaces); ++index)
    expand(Place(places_[index]));
  llvm::append_range(numbers_, extents_);
}

void Names::add_locals(const ir::Function& function, unsigned activation, const ir::Span& here) {
  Counters counters;
  collect_counters(function.body, counters);
  std::map<std::string, std::int64_t> visible;
  for (const auto& [number, variable] : llvm::enumerate(function.variables)) {
    if (!variable.name.empty() && variable.scope.contains(here) && !hidden_.contains(variable.name))
      visible[variable.name] = number;
  }
  for (const auto& [number, variable] : llvm::enumerate(function.variables)) {
    const auto found = visible.find(variable.name);
    if (found == visible.end() || found->second != static_cast<std::int64_t>(number)) continue;
    hidden_.insert(variable.name);
    if (!counters.contains({ir::Op::kLocal, number}))
      add_variable(variable, trace_.local(function, number, activation));
  }
}

void Names::add_variable(const ir::Variable& variable, ObjectId object) {
  if (!trace_.find(state_, object) || variable.name.empty()) return;
  Value address = Value::address(object);
  if (variable.is_reference)
    address = peek(trace_, state_, address, sizeof(void*), ir::Scalar::kAddress);
  if (variable.is_self) own_class_ = trace_.program.type(variable.type).element;
  if (address.is_address())
    places_.push_back({variable.name, address, variable.type, false, variable.is_assumed_size});
}

void Names::add_members(const Place& owner, bool through_pointer) {
  if (owner.text.size() > kLongestName) return;
  for (const ir::Type::Member& member : trace_.program.type(owner.type).members) {
    if ((!member.is_public && owner.type != own_class_) || member.name.empty()) continue;
    places_.push_back({syntax::member(language_, owner.text, through_pointer, member.name),
                       owner.address.plus(member.offset), member.type,
                       owner.is_call || member.is_accessor});
  }
}

void Names::add_array(const Place& place, const ir::Type& type) {
  std::int64_t stride = trace_.program.type(type.element).size;
  Base& base =
      bases_.emplace_back(place.text, place.address, stride, place.is_call, place.address.object);
  for (const auto& [lower, upper] : type.bounds) {
    base.axes.push_back({lower, upper - lower + 1, stride});
    stride *= upper - lower + 1;
  }
}

void Names::add_described(const Place& place, const ir::Type& type) {
  namespace word = ir::descriptor;
  const Value data = peek(trace_, state_, place.address, sizeof(void*), ir::Scalar::kAddress);
  if (!data.is_address() || data.side == Side::kDevice) return;
  Base base{place.text, data, trace_.program.type(type.element).size, false, place.address.object};
  Polynomial size = base.element_size;
  for (std::int64_t axis = word::kAxes; axis < type.size; axis += word::kAxisSize) {
    const auto read = [&](std::int64_t offset) {
      return peek(trace_, state_, place.address.plus(axis + offset), sizeof(void*),
                  ir::Scalar::kInteger);
    };
    const Value lower = read(word::kLower);
    const Value extent = read(word::kExtent);
    const Value stride = read(word::kStride);
    if (!lower.is_integer() || !extent.is_integer()) return;
    base.axes.push_back(
        {lower.number, extent.number, is_opaque(trace_.symbols, stride) ? size : stride.number});
    size = size + (extent.number - 1) * base.axes.back().stride;
    if (place.is_assumed_size || extent.number.is_constant()) continue;
    const bool is_vector = type.size == word::kAxes + word::kAxisSize;
    extents_.push_back(
        {syntax::extent(language_, place.text, is_vector ? 0 : base.axes.size()), extent.number});
  }
  if (!place.is_assumed_size) base.size = size;
  const bool is_new =
      llvm::count_if(bases_, [&](const Base& other) { return other.address == data; }) < 2;
  bases_.push_back(base);
  if (!is_new || trace_.program.type(type.element).kind != Kind::kRecord) return;
  const std::optional<Data> first =
      section(base.text, data.number, base.element_size, base.axes, {data.number, 1});
  if (base.axes.empty() || first)
    add_members(
        {base.axes.empty() ? place.text : syntax::first_element(*first), data, type.element}, true);
}

void Names::expand(const Place& place) {
  const ir::Type& type = trace_.program.type(place.type);
  const std::int64_t element_size = trace_.program.type(type.element).size;
  if (type.kind == Kind::kRecord) add_members(place, false);
  if (type.kind == Kind::kArray) add_array(place, type);
  if (type.kind == Kind::kDescriptor) add_described(place, type);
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

bool Names::is_in_scope(const Symbol& constant) const {
  if (constant.name.empty() || hidden_.contains(constant.name)) return false;
  if (!function_) return true;
  if (function_->constants) {
    const auto found = function_->constants->find(constant.name);
    return found != function_->constants->end() && constant.left == found->second;
  }
  const ir::Unit& unit = trace_.program.unit(function_->unit);
  const auto definitions = unit.constants.find(constant.name);
  if (definitions == unit.constants.end()) return false;
  const auto later = definitions->second.upper_bound(here_.file == unit.id ? here_.begin : 0);
  return later != definitions->second.begin() && constant.left == std::prev(later)->second;
}

// Whether the function itself has that number, as a loop's limit or the size of an array. If not, it
// came from one caller, as in `f(malloc(80))`.
bool Names::is_own_number(const Polynomial& count, std::int64_t element_size) const {
  constexpr std::int64_t kHalo = 2;
  const std::int64_t number = count.constant_term();
  if (!count.is_constant() || number <= 1 || !function_) return true;
  return llvm::any_of(
      report::words_of(sources_.text(function_->declaration)), [&](const auto& word) {
        std::int64_t written = 0;
        return !word.first.getAsInteger(0, written) &&
               (std::abs(written - number) <= kHalo || written == number * element_size);
      });
}

bool Names::serves_purpose(const Data& data) const {
  return !data.is_guess || purpose_ == Purpose::kMessage || !function_ || function_->is_entry;
}

std::optional<Data> Names::data_as(const std::string& name, const Region& region) const {
  const auto base = std::ranges::find(bases_, name, &Base::text);
  if (base == bases_.end()) return std::nullopt;
  return section(name, base->address.number, base->element_size, base->axes, region);
}

std::optional<Value> Names::base_of(const std::string& name) const {
  const auto base = std::ranges::find(bases_, name, &Base::text);
  return base == bases_.end() ? std::nullopt : std::optional(base->address);
}

std::vector<Data> Names::pointers_in(ObjectId object, const Region& region) const {
  const Prover prover(trace_.symbols);
  std::vector<Data> pointers;
  std::set<Polynomial> offsets;
  for (const Place& place : places_) {
    const Kind kind = trace_.program.type(place.type).kind;
    if (place.address.object != object || (kind != Kind::kPointer && kind != Kind::kDescriptor) ||
        are_disjoint({place.address.number, sizeof(void*)}, region, prover) ||
        !offsets.insert(place.address.number).second)
      continue;
    pointers.push_back({.name = place.text, .is_call = place.is_call, .language = language_});
  }
  return pointers;
}

std::optional<std::string> Names::spell(const Polynomial& number) const {
  if (number.is_constant()) return std::to_string(number.constant_term());
  if (const auto id = number.as_symbol(); id && is_in_scope(trace_.symbols[*id]))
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
  std::vector<Polynomial::Term> terms = number.terms().vec();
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
  if (is_in_scope(symbol)) return symbol.name;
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

// The line that declares the variable, if that is its whole name.
std::string Names::declaration_of(const std::string& name) const {
  ir::Span place;
  for (const ir::Global& global : trace_.program.unit(function_->unit).globals) {
    if (global.variable.name == name && global.variable.scope.contains(here_))
      place = global.variable.span;
  }
  for (const ir::Variable& variable : function_->variables) {
    if (variable.name == name && variable.scope.contains(here_)) place = variable.span;
  }
  return place ? llvm::StringRef(sources_.position(place.file, place.begin).line_text)
                     .split('!')
                     .first.lower()
               : "";
}

// A declared bound has lost its name, but the declaration often has just one constant of that value.
// Empty if it may have come from a constant, and it is not known from which.
std::string Names::spell_declared(const std::string& array, std::int64_t bound) const {
  if (bound <= 2 || !function_ || !function_->constants) return std::to_string(bound);
  const std::string declaration = declaration_of(array);
  const auto words = report::words_of(declaration);
  const auto is_written = [&](const std::string& word) {
    return llvm::is_contained(llvm::make_first_range(words), word);
  };
  if (is_written(std::to_string(bound))) return std::to_string(bound);
  for (const std::int64_t offset : {0, -1, 1}) {
    const auto matches = [&](const auto& constant) {
      return constant.second + offset == bound && is_written(constant.first);
    };
    if (llvm::count_if(*function_->constants, matches) == 1)
      return plus(llvm::find_if(*function_->constants, matches)->first, offset);
  }
  const bool may_be_named =
      llvm::is_contained(llvm::make_second_range(*function_->constants), bound);
  return may_be_named ? "" : std::to_string(bound);
}

std::optional<Data> Names::bounded_section(Data data, const std::vector<Axis>& axes,
                                           const Polynomial& first, const Polynomial& last) const {
  const Prover prover(trace_.symbols);
  const auto ranges = enclosing_section(axes, first, last, prover);
  if (!ranges) return std::nullopt;
  for (const auto& [axis, range] : llvm::zip(axes, *ranges)) {
    // The end of an axis can be left out, where it has no good name.
    const auto bound = [&](const std::optional<Polynomial>& index,
                           const std::optional<Polynomial>& end) {
      const bool is_end = !index || (end && prover.equal(*index, *end));
      has_guessed_ = false;
      const Polynomial subscript = axis.lower + index.value_or(end.value_or(0));
      std::optional<std::string> text = index || end ? spell(subscript) : std::nullopt;
      if (is_end && subscript.is_constant())
        text = spell_declared(data.name, subscript.constant_term());
      data.is_guess |= has_guessed_ && !is_end;
      return is_end && (!text || has_guessed_) ? "" : text;
    };
    const std::optional<std::string> from = bound(range.first, 0);
    const std::optional<std::string> to =
        bound(range.last, axis.extent ? std::optional(*axis.extent - 1) : std::nullopt);
    if (!from || !to) return std::nullopt;
    data.bounds.emplace_back(*from, *to);
  }
  return serves_purpose(data) ? std::optional(data) : std::nullopt;
}

std::optional<Data> Names::section(const std::string& name, const Polynomial& base,
                                   std::int64_t element_size, const std::vector<Axis>& axes,
                                   const Region& region) const {
  if (!region.is_bounded() || element_size == 0) return std::nullopt;
  // Rounds outwards, so that one member of each element gives whole elements.
  const auto element_at = [&](const Polynomial& offset) {
    // Within a row of a matrix, a macro such as COLUMNS only says which byte it is.
    const auto [quotient, remainder] = offset.divide(element_size);
    const Polynomial::Division rest = trace_.symbols.fold(remainder).divide(element_size);
    return remainder.any_symbol([&](SymbolId id) { return trace_.symbols[id].name.empty(); })
               ? Polynomial::Division{quotient, remainder}
               : Polynomial::Division{quotient + rest.quotient, rest.remainder};
  };
  const Polynomial::Division first = element_at(region.start - base);
  const Polynomial::Division last = element_at(region.end() - 1 - base);
  if (!first.remainder.is_constant() || !last.remainder.is_constant()) return std::nullopt;
  has_guessed_ = false;
  const auto lower = spell(first.quotient);
  const auto length = spell(last.quotient - first.quotient + 1);
  Data data{name, lower.value_or(""), length.value_or(""), false, false, language_};
  if (!axes.empty())
    return bounded_section(std::move(data), axes, region.start - base, region.end() - 1 - base);
  data.is_guess = has_guessed_ || !is_own_number(last.quotient - first.quotient + 1, element_size);
  return syntax::can_write_section(data) && serves_purpose(data) ? std::optional(data)
                                                                 : std::nullopt;
}

std::optional<Data> Names::shortest_section(ObjectId object, const Region& region,
                                            std::optional<ObjectId> holder) const {
  std::optional<Data> best;
  const auto cost = [](const Data& data) {
    return std::tuple(data.is_call, data.is_guess, data.lower != "0");
  };
  for (const Base& base : bases_) {
    if (base.address.object != object || (holder && base.holder != *holder)) continue;
    const Prover prover(trace_.symbols);
    if (prover.less(region.start, base.address.number)) continue;
    const bool is_all = base.size && prover.equal(region.start, base.address.number) &&
                        prover.equal(region.end() - region.start, *base.size);
    if (is_all) return Data{.name = base.text, .language = language_};
    std::optional<Data> found =
        section(base.text, base.address.number, base.element_size, base.axes, region);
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
    const ir::Type& type = trace_.program.type(place.type);
    if (type.kind != Kind::kDescriptor && prover.equal(region.end() - region.start, type.size))
      return Data{.name = place.text, .language = language_};
  }
  return shortest_section(object, region, std::nullopt);
}

std::optional<Data> Names::data_through(ObjectId holder, ObjectId object,
                                        const Region& region) const {
  return shortest_section(object, region, holder);
}

}  // namespace ferry::evidence
