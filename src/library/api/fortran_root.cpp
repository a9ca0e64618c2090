#include "api/fortran_root.h"

#include <algorithm>
#include <cctype>

#include "support/error.h"
#include "types/fortran.h"

namespace ferry {
namespace {

Range extent_of(const fortran::AnyArgument& array, size_t element_size) {
  Range extent{array.descriptor.data, array.descriptor.data + element_size};
  for (const fortran::Dimension& each : std::span(array.dimensions, array.descriptor.rank)) {
    const ptrdiff_t reach = each.stride * std::max<ptrdiff_t>(each.extent() - 1, 0);
    (reach < 0 ? extent.start : extent.end) += reach * element_size;
  }
  return extent;
}

}  // namespace

Address fortran_root_address(Address argument) {
  return read_slot(argument);
}

const Type& fortran_root_type(Program& program, Address argument) {
  const Type* type = program.fortran_type(fortran::read<fortran::AnyArgument>(argument).type_table);
  if (type) return *type;
  throw Error(
      FERRY_ERROR_DEBUG_INFO,
      "the root's type is unknown. Compile with gfortran and -g, and do not strip the program");
}

Root find_fortran_root(Resolver& resolver, const Type& type, Address argument) {
  const auto root = fortran::read<fortran::AnyArgument>(argument);
  if (root.descriptor.data == 0) {
    throw Error(FERRY_ERROR_ARGUMENT, "the root is not allocated or associated. Allocate it first");
  }
  // The length of a character type is not part of the type.
  const size_t element_size =
      type.kind == Type::Kind::kRecord ? type.size : root.descriptor.element_size;
  const Address first = root.descriptor.data;
  return resolver.find_root(first, type, extent_of(root, element_size).end - first);
}

Range fortran_extent(Address argument) {
  const auto array = fortran::read<fortran::AnyArgument>(argument);
  return extent_of(array, array.descriptor.element_size);
}

std::string c_member_paths(std::string_view fortran_paths) {
  std::string paths(fortran_paths);
  for (char& letter : paths) {
    letter =
        letter == '%' ? '.' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return paths;
}

}  // namespace ferry
