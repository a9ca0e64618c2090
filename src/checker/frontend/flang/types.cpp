#include "checker/frontend/flang/types.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "checker/ir/build.h"

namespace ferry::frontend::fortran {
namespace {

using Kind = ir::Type::Kind;
using Shape = Symbol::Shape;

std::string name_of(const DataType& type) {
  if (type.derived) return "type " + type.derived->name;
  return fmt::format("fortran {} {}", static_cast<int>(type.category), type.size);
}

}  // namespace

ir::Scalar scalar_of(const DataType& type) {
  if (type.category == Category::kAddress) return ir::Scalar::kAddress;
  const bool is_whole_number =
      type.category == Category::kInteger || type.category == Category::kLogical;
  return is_whole_number ? ir::Scalar::kInteger : ir::Scalar::kOther;
}

bool is_described(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kProcedurePointer) return false;
  return symbol.shape != Shape::kExplicit || symbol.type.is_polymorphic ||
         llvm::any_of(symbol.bounds,
                      [](const Symbol::Bounds& bounds) { return !bounds.lower || !bounds.upper; });
}

bool takes_descriptor(const Symbol& dummy) {
  if (dummy.kind != Symbol::Kind::kVariable || dummy.shape == Shape::kAssumedSize) return false;
  return dummy.shape != Shape::kExplicit || (dummy.type.is_polymorphic && dummy.bounds.empty());
}

bool is_aggregate(const Symbol& symbol) {
  return is_described(symbol) || !symbol.bounds.empty() || symbol.type.derived != nullptr ||
         symbol.type.category == Category::kCharacter;
}

std::int64_t descriptor_size(std::size_t rank) {
  return ir::descriptor::kAxes + rank * ir::descriptor::kAxisSize;
}

std::int64_t Types::size_of(const DataType& type) {
  return type.derived ? layout(*type.derived).size : type.size;
}

std::int64_t Types::storage_size(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kProcedurePointer) return ir::kPointerSize;
  if (is_described(symbol)) return descriptor_size(symbol.bounds.size());
  std::int64_t size = size_of(symbol.type);
  for (const Symbol::Bounds& bounds : symbol.bounds) {
    if (llvm::MulOverflow(size, std::max<std::int64_t>(*bounds.upper - *bounds.lower + 1, 0),
                          size) != 0)
      return 0;
  }
  return size;
}

std::int64_t Types::alignment_of(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kProcedurePointer || is_described(symbol))
    return ir::kPointerSize;
  if (symbol.type.derived) return layout(*symbol.type.derived).alignment;
  return symbol.type.category == Category::kCharacter
             ? 1
             : std::clamp<std::int64_t>(symbol.type.size, 1, ir::kPointerSize);
}

const DerivedType* parent_of(const DerivedType& type) {
  const Symbol* first = type.components.empty() ? nullptr : type.components.front();
  return first && first->is_parent ? first->type.derived : nullptr;
}

const Types::Layout& Types::layout(const DerivedType& type) {
  if (const auto known = layouts_.find(&type); known != layouts_.end()) return known->second;
  Layout made;
  for (const Symbol* component : type.components) {
    if (component->kind == Symbol::Kind::kOther) continue;
    if (component->is_parent && component->type.derived) {
      made = layout(*component->type.derived);
      continue;
    }
    made.alignment = std::max(made.alignment, alignment_of(*component));
    made.size = llvm::alignTo(made.size, alignment_of(*component));
    made.components.push_back({component, made.size});
    made.size += storage_size(*component);
  }
  made.size = llvm::alignTo(made.size, made.alignment);
  return layouts_[&type] = std::move(made);
}

const std::vector<Component>& Types::components(const DerivedType& type) {
  return layout(type).components;
}

std::optional<Component> Types::find_component(const DerivedType& type, std::string_view name) {
  for (const Component& component : components(type)) {
    if (component.symbol->name == name) return component;
  }
  if (!parent_of(type)) return std::nullopt;
  const Symbol* parent = type.components.front();
  return parent->name == name ? Component{parent} : find_component(*parent->type.derived, name);
}

std::vector<const DerivedType*> Types::extensions_of(const DerivedType& type) const {
  std::vector<const DerivedType*> found;
  for (const DerivedType& other : *visible) {
    for (const DerivedType* above = parent_of(other); above; above = parent_of(*above)) {
      if (above == &type) found.push_back(&other);
    }
  }
  return found;
}

bool Types::has_component(const DataType& type, bool (*matches)(const Symbol&)) {
  return type.derived && llvm::any_of(components(*type.derived), [&](const Component& component) {
           const Symbol& symbol = *component.symbol;
           return matches(symbol) || (symbol.kind == Symbol::Kind::kVariable &&
                                      !is_described(symbol) && has_component(symbol.type, matches));
         });
}

ir::Id Types::define(const std::string& name, const std::function<ir::Type()>& describe) {
  const ir::Id id = ir::id_of(name);
  if (unit_.types.try_emplace(id).second) {
    ir::Type described = describe();
    unit_.types[id] = std::move(described);
  }
  return id;
}

ir::Id Types::id_of(const DataType& type) {
  return define(name_of(type), [&] {
    ir::Type described{.size = size_of(type)};
    if (type.category == Category::kInteger || type.category == Category::kLogical)
      described.kind = Kind::kInteger;
    if (type.category == Category::kAddress) described.kind = Kind::kPointer;
    if (!type.derived) return described;
    described.kind = Kind::kRecord;
    for (const auto& [symbol, offset] : components(*type.derived))
      described.members.push_back({.name = symbol->name,
                                   .offset = offset,
                                   .type = id_of(*symbol),
                                   .may_have_gaps = symbol->is_pointer});
    for (const Symbol* binding : type.derived->bindings) {
      if (binding->procedure)
        unit_.methods.emplace(ir::method_key(class_id(type), ir::id_of(binding->name)),
                              function_id(*binding->procedure));
    }
    return described;
  });
}

ir::Id Types::descriptor_of(const DataType& element, std::size_t rank) {
  const ir::Id pointer = define("pointer to " + name_of(element), [&] {
    return ir::Type{Kind::kPointer, ir::kPointerSize, id_of(element)};
  });
  const ir::Id word = id_of(DataType{Category::kInteger, ir::kPointerSize});
  return define(fmt::format("descriptor {} of {}", rank, name_of(element)), [&] {
    ir::Type described{Kind::kDescriptor, descriptor_size(rank), id_of(element)};
    for (std::int64_t offset = 0; offset < described.size; offset += ir::kPointerSize)
      described.members.push_back({{}, offset, offset == 0 ? pointer : word});
    return described;
  });
}

ir::Id Types::id_of(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::kProcedurePointer)
    return id_of(DataType{Category::kAddress, ir::kPointerSize});
  if (is_described(symbol)) return descriptor_of(symbol.type, symbol.bounds.size());
  if (symbol.bounds.empty()) return id_of(symbol.type);
  std::string name = name_of(symbol.type);
  for (const Symbol::Bounds& bounds : symbol.bounds)
    name += fmt::format(" {}:{}", *bounds.lower, *bounds.upper);
  return define(name, [&] {
    ir::Type described{Kind::kArray, storage_size(symbol), id_of(symbol.type)};
    for (const Symbol::Bounds& bounds : symbol.bounds)
      described.bounds.emplace_back(*bounds.lower, *bounds.upper);
    return described;
  });
}

ir::Id Types::array_of(const DataType& element) {
  return define("array of " + name_of(element),
                [&] { return ir::Type{Kind::kArray, 0, id_of(element)}; });
}

// It is stored as a number in descriptors, so it has to be small enough to compute with.
std::int64_t Types::class_id(const DataType& type) {
  constexpr ir::Id kMask = (ir::Id{1} << 40) - 1;
  return id_of(type) & kMask;
}

}  // namespace ferry::frontend::fortran
