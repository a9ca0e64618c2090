#include "checker/placement/naming/names.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "checker/ir/build.h"
#include "checker/placement/limits.h"

namespace ferry::placement {
namespace {

using TypeKind = ir::Type::Kind;

bool mentions_global(const ir::Node& code, ir::Id id) {
  return (code.op == ir::Op::kGlobal && code.value == id && !code.span.in_macro) ||
         llvm::any_of(code.operands,
                      [&](const ir::Node& part) { return mentions_global(part, id); });
}

bool is_in_scope(const ir::Span& scope, const Position& position) {
  return scope.file == position.statement.file && scope.begin <= position.offset() &&
         position.offset() <= scope.end;
}

Name stepped(Name name, std::optional<Offsets> step) {
  name.route.steps.push_back(step);
  name.pointer.clear();
  name.array.clear();
  name.is_reference = false;
  return name;
}

}  // namespace

std::vector<Dimension> dimensions_at(const Polynomial& descriptor, const ir::Type& type,
                                     State state, Memory& memory) {
  namespace word = ir::descriptor;
  std::vector<Dimension> dimensions;
  for (std::int64_t axis = word::kAxes; axis < type.size; axis += word::kAxisSize) {
    const auto load = [&](std::int64_t offset) {
      return memory.load(state, descriptor + axis + offset, ir::kPointerSize, false);
    };
    dimensions.push_back({load(word::kLower), load(word::kExtent), load(word::kStride)});
  }
  return dimensions;
}

bool is_shadowed(const ir::Type::Member& member, const ir::Type& owner) {
  return !member.name.empty() && llvm::any_of(owner.members, [&](const ir::Type::Member& other) {
    return &other > &member && other.name == member.name;
  });
}

Targets Route::follow(Frame& frame, PointsTo& pointers) const {
  Frame* owner =
      variable->activation ? frame.enclosing(variable->activation->function().id) : nullptr;
  if (variable->activation && !owner) return pointers.unknown_pointer();
  Targets targets =
      owner ? Targets(pointers.variable(*owner, variable->number)) : variable->targets;
  for (const std::optional<Offsets>& step : steps)
    targets = step ? targets.shifted(*step) : pointers.load(targets);
  return targets;
}

Names::Names(const Usage& usage, const report::Sources& sources, const Site& site)
    : site(site),
      unit(usage.flow.pointers.program.unit(site.activation->function().unit)),
      usage_(usage),
      flow_(usage.flow),
      program_(usage.flow.pointers.program),
      sources_(sources) {}

// `own` is null for what no function declares.
bool Names::is_hidden(const std::string& name, const ir::Variable* own) const {
  const auto hides = [&](const ir::Variable& other) {
    const bool is_same_name =
        is_fortran() ? llvm::StringRef(other.name).equals_insensitive(name) : other.name == name;
    return is_same_name && is_in_scope(other.scope, site.position) &&
           (!own || other.scope.begin > own->scope.begin);
  };
  const ir::Function& function = site.activation->function();
  const ir::Function* host = function.host ? program_.function(function.host) : nullptr;
  return llvm::any_of(function.variables, hides) || (host && llvm::any_of(host->variables, hides));
}

bool Names::sees_whole(ir::Id type) const {
  const auto own = unit.types.find(type);
  return own == unit.types.end() || own->second.size == program_.type(type).size;
}

bool Names::sees_intrinsic(llvm::StringRef name) const {
  const auto is_it = [&](llvm::StringRef other) { return name.equals_insensitive(other); };
  const auto has_it = [&](const ir::Unit* other) {
    return llvm::any_of(other->globals,
                        [&](const ir::Global& global) { return is_it(global.variable.name); }) ||
           llvm::any_of(other->functions, [&](const ir::Function& function) {
             return function.has_source && is_it(function.name);
           });
  };
  const auto& constants = site.activation->function().constants;
  return !is_hidden(name.str(), nullptr) && llvm::none_of(program_.units(), has_it) &&
         !(constants && llvm::any_of(llvm::make_first_range(*constants), is_it));
}

std::optional<Name> Names::variable(const Symbol& symbol) const {
  if (!symbol.activation) return global(symbol);
  const Activation* owner = site.activation;
  while (owner && owner != symbol.activation &&
         owner->function().id != site.activation->function().host)
    owner = owner->caller;
  const bool is_own = symbol.activation == site.activation;
  if (!is_own &&
      (owner != symbol.activation || owner->function().id != site.activation->function().host))
    return std::nullopt;
  const ir::Variable& variable = symbol.activation->function().variables[symbol.number];
  if (variable.name.empty() || !is_in_scope(variable.scope, site.position) ||
      is_hidden(variable.name, &variable))
    return std::nullopt;
  return Name{.text = variable.name, .type = variable.type, .route = {&symbol}};
}

std::optional<Name> Names::global(const Symbol& symbol) const {
  const ir::Span& place = site.position.statement;
  for (const ir::Global& global : unit.globals) {
    const ir::Variable& variable = global.variable;
    if (global.id != symbol.number || variable.name.empty()) continue;
    const bool is_earlier = variable.span.file == place.file
                                ? variable.span.end <= site.position.offset()
                                : place.file == unit.id;
    const bool is_visible =
        variable.scope ? is_in_scope(variable.scope, site.position) && (is_fortran() || is_earlier)
                       : is_earlier || mentions_global(site.activation->function().body, global.id);
    if (is_visible && !is_hidden(variable.name, nullptr))
      return Name{.text = variable.name, .type = variable.type, .route = {&symbol}};
  }
  return std::nullopt;
}

// What a kernel may have changed is not current on the host.
std::vector<Polynomial> Names::holders_of(SymbolId id) const {
  const Symbol& symbol = flow_.symbols[id];
  const std::set<Polynomial> seen(symbol.holders.begin(), symbol.holders.end());
  std::vector<Polynomial> holders;
  for (const Polynomial& holder : seen) {
    const std::int64_t size = symbol.is_address ? ir::kPointerSize : 1;
    const Polynomial value = flow_.memory.load(site.state, holder, size, symbol.is_address);
    const bool holds_it =
        (symbol.is_address ? flow_.symbols.base_of(value) : value.as_symbol()) == id;
    if (holds_it &&
        !usage_.device_touches(&Facts::device_writes, flow_.symbols.targets_of(holder), size))
      holders.push_back(holder);
  }
  return holders;
}

std::vector<Name> Names::objects_at(const Polynomial& address, int depth) const {
  std::vector<Name> found;
  const std::optional<SymbolId> base = flow_.symbols.base_of(address);
  if (!base || depth > limits::kDeepestName) return found;
  const Symbol& symbol = flow_.symbols[*base];
  if (std::optional<Name> own =
          symbol.kind == Symbol::Kind::kVariable ? variable(symbol) : std::nullopt) {
    if (!flow_.pointers.objects[symbol.targets.begin()->object].variable->is_reference)
      descend(std::move(*own), address - Polynomial::symbol(*base), found);
  }
  for (const Polynomial& holder : holders_of(*base)) add_pointees(holder, address, depth, found);
  std::ranges::stable_sort(found, {}, [](const Name& name) {
    return std::tuple(name.is_call, name.has_subscript, name.members, name.text.size(), name.text);
  });
  return found;
}

// The names for the address that go through the pointer at `holder`.
void Names::add_pointees(const Polynomial& holder, const Polynomial& address, int depth,
                         std::vector<Name>& found) const {
  const Polynomial offset = address - flow_.memory.load_pointer(site.state, holder);
  const Symbol* own = holder.as_symbol() ? &flow_.symbols[*holder.as_symbol()] : nullptr;
  if (own && own->kind == Symbol::Kind::kVariable &&
      flow_.pointers.objects[own->targets.begin()->object].variable->is_reference) {
    if (std::optional<Name> reference = variable(*own))
      descend(stepped(std::move(*reference), std::nullopt), offset, found);
    return;
  }
  for (const Name& pointer : objects_at(holder, depth + 1)) {
    const ir::Type& type = type_of(pointer);
    Name data = stepped(pointer, std::nullopt);
    if (pointer.is_reference ||
        (type.kind == TypeKind::kDescriptor && type.size == ir::descriptor::kAxes)) {
      data.type = type.element;
      descend(std::move(data), offset, found);
    } else if (type.kind == TypeKind::kDescriptor &&
               type.size == ir::descriptor::kAxes + ir::descriptor::kAxisSize) {
      descend_to_element(std::move(data),
                         word(holder, ir::descriptor::kAxes + ir::descriptor::kLower), offset,
                         found);
    } else if (type.kind == TypeKind::kPointer && !is_fortran() && sees_whole(type.element)) {
      data.pointer = pointer.text;
      data.may_fault |=
          pointer.text != "this" && !flow_.symbols[*flow_.symbols.base_of(address)].is_storage();
      descend_to_element(std::move(data), 0, offset, found);
    }
  }
}

void Names::descend_to_element(Name array, const Polynomial& first, const Polynomial& offset,
                               std::vector<Name>& found) const {
  array.type = type_of(array).element;
  const std::int64_t size = type_of(array).size;
  if (size == 0) return;
  const auto [index, within] = offset.divide(size);
  const std::string whole = array.text.starts_with('*') ? "(" + array.text + ")" : array.text;
  if (index == 0 && !array.pointer.empty()) {
    std::tie(array.array, array.index) = std::pair(whole, 0);
    array.text = "*" + array.pointer;
    return descend(std::move(array), within, found);
  }
  const std::optional<std::string> subscript = number(index + first);
  if (!subscript || array.text == "this") return;
  array.text = whole;
  if (array.text.ends_with(".data()"))
    array.text.resize(array.text.size() - std::strlen(".data()"));
  array.text += is_fortran() ? "(" + *subscript + ")" : "[" + *subscript + "]";
  array.has_subscript = true;
  Name element = stepped(std::move(array), Offsets::any() * Offsets::exactly(size));
  std::tie(element.array, element.index) = std::pair(whole, index + first);
  descend(std::move(element), within, found);
}

Name Names::member(Name owner, const ir::Type::Member& member) const {
  const bool is_bare = owner.pointer == "this" && !is_hidden(member.name, nullptr);
  const std::string prefix = is_fortran()            ? owner.text + "%"
                             : is_bare               ? ""
                             : owner.pointer.empty() ? owner.text + "."
                                                     : owner.pointer + "->";
  const bool is_transparent = member.name.empty();
  if (!is_transparent)
    owner.text =
        prefix.starts_with('*') ? "(" + owner.pointer + ")->" + member.name : prefix + member.name;
  const std::string pointer = owner.pointer;
  Name part = stepped(std::move(owner), Offsets::exactly(member.offset));
  if (is_transparent) part.pointer = pointer;
  part.type = member.type;
  part.is_call |= member.is_accessor;
  part.is_reference = member.is_reference;
  if (!is_transparent) part.may_have_gaps = member.may_have_gaps;
  ++part.members;
  return part;
}

void Names::descend(Name name, const Polynomial& offset, std::vector<Name>& found) const {
  const ir::Type& type = type_of(name);
  if (offset == 0) found.push_back(name);
  const std::int64_t start = offset.constant_term();
  if (type.kind == TypeKind::kArray && type.bounds.size() <= 1) {
    name.pointer.clear();
    descend_to_element(std::move(name), type.bounds.empty() ? 0 : type.bounds.front().first, offset,
                       found);
  } else if (type.kind == TypeKind::kDescriptor && offset.is_constant() &&
             start >= ir::descriptor::kAxes) {
    const auto [axis, part] = std::div(start - ir::descriptor::kAxes, ir::descriptor::kAxisSize);
    if (part == ir::descriptor::kStride) return;
    name.text = fmt::format("{}({}, {})", part == ir::descriptor::kLower ? "lbound" : "size",
                            name.text, axis + 1);
    name.is_number = true;
    found.push_back(std::move(name));
  } else if (type.kind == TypeKind::kRecord) {
    const bool is_inside =
        llvm::any_of(site.activation->function().variables, [&](const ir::Variable& self) {
          return self.is_self && program_.type(self.type).element == name.type;
        });
    for (const ir::Type::Member& part : type.members) {
      const bool holds_it =
          part.offset <= start && start < part.offset + program_.type(part.type).size;
      if (holds_it && (part.is_public || is_inside) && !is_shadowed(part, type))
        descend(member(name, part), offset - part.offset, found);
    }
  }
}

Polynomial Names::word(const Polynomial& descriptor, std::int64_t offset) const {
  return flow_.memory.load(site.state, descriptor + offset, ir::kPointerSize, false);
}

}  // namespace ferry::placement
