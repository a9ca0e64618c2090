// Lays out Fortran's data in bytes. Only types that C can share need the layout that a compiler
// would give them; every pointer or allocatable is an ir::descriptor.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "checker/frontend/flang/tree.h"
#include "checker/ir/unit.h"

namespace ferry::frontend::fortran {

using Category = DataType::Category;

ir::Scalar scalar_of(const DataType& type);

// Whether the symbol's own storage is a descriptor, and its data lies elsewhere.
bool is_described(const Symbol& symbol);

// Whether a caller passes a descriptor for this dummy, and not the data's address.
bool takes_descriptor(const Symbol& dummy);

// As against a scalar, in the sense of OpenACC and OpenMP.
bool is_aggregate(const Symbol& symbol);

std::int64_t descriptor_size(std::size_t rank);

const DerivedType* parent_of(const DerivedType& type);

struct Component {
  const Symbol* symbol = nullptr;
  std::int64_t offset = 0;
};

class Types {
 public:
  explicit Types(ir::Unit& unit) : unit_(unit) {}

  // Gives the procedure that a binding names.
  std::function<ir::Id(const Symbol&)> function_id;

  std::int64_t size_of(const DataType& type);  // 0 if it is not a constant
  std::int64_t storage_size(const Symbol& symbol);

  // With those of its parent in the parent's place.
  const std::vector<Component>& components(const DerivedType& type);
  std::optional<Component> find_component(const DerivedType& type, std::string_view name);

  // Those that extend it, among the types that this file can see.
  std::vector<const DerivedType*> extensions_of(const DerivedType& type) const;
  const std::deque<DerivedType>* visible = nullptr;

  // Whether the type, or a type within it, has a component of which this is true.
  bool has_component(const DataType& type, bool (*matches)(const Symbol&));

  ir::Id id_of(const DataType& type);
  ir::Id id_of(const Symbol& symbol);
  ir::Id array_of(const DataType& element);  // of unknown size
  std::int64_t class_id(const DataType& type);

 private:
  struct Layout {
    std::vector<Component> components;
    std::int64_t size = 0;
    std::int64_t alignment = 1;
  };

  const Layout& layout(const DerivedType& type);
  std::int64_t alignment_of(const Symbol& symbol);
  ir::Id descriptor_of(const DataType& element, std::size_t rank);
  ir::Id define(const std::string& name, const std::function<ir::Type()>& describe);

  ir::Unit& unit_;
  std::map<const DerivedType*, Layout> layouts_;
};

}  // namespace ferry::frontend::fortran
