#include "api/fortran_root.h"

#include <dlfcn.h>

#include <algorithm>
#include <cctype>

#include "support/error.h"
#include "types/fortran.h"

namespace ferry {

void require_gfortran(Address argument) {
  // Other compilers have no number here that is so small, or no table at that distance.
  constexpr int8_t kLastTypeCode = 12;
  const auto root = fortran::read<fortran::AnyArgument>(argument);
  Dl_info table{};
  if (root.descriptor.data == 0 ||
      (root.descriptor.rank <= fortran::kMostRank && root.descriptor.type >= 0 &&
       root.descriptor.type <= kLastTypeCode && root.descriptor.version == 0 &&
       dladdr(bytes_at(root.type_table), &table) != 0)) {
    return;
  }
  throw Error(FERRY_ERROR_TYPE,
              "the root was not laid out by gfortran, and only gfortran's objects can be read");
}

Address fortran_root_address(Address argument) {
  return read_slot(argument);
}

bool is_empty_fortran_array(Address argument) {
  const auto array = fortran::read<fortran::Descriptor>(argument);
  for (size_t axis = 0; array.data != 0 && axis < array.rank; ++axis) {
    if (fortran::read<fortran::Dimension>(argument + fortran::descriptor_size(axis)).extent() == 0)
      return true;
  }
  return false;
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
  return resolver.find_root(first, type, fortran::extent_of(argument, element_size).end - first);
}

Range fortran_extent(Address argument) {
  require_gfortran(argument);
  return fortran::extent_of(argument, fortran::read<fortran::Descriptor>(argument).element_size);
}

// 'Cell(:, i)%State' becomes "cell[][i].state".
std::string c_member_paths(std::string_view fortran_paths) {
  std::string paths;
  bool is_in_subscripts = false;
  for (const char letter : fortran_paths) {
    if (letter == '(' || letter == ')') {
      is_in_subscripts = letter == '(';
      paths += is_in_subscripts ? '[' : ']';
    } else if (is_in_subscripts && (letter == ',' || letter == ':')) {
      paths += letter == ',' ? "][" : "";
    } else {
      paths +=
          letter == '%' ? '.' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return paths;
}

}  // namespace ferry
