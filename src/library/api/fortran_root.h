// Reads the arguments of a call from Fortran.
#pragma once

#include <string>
#include <string_view>

#include "graph/resolver.h"

namespace ferry {

// `argument` is the address of a `class(*), dimension(..)` argument. This throws if another compiler
// has laid it out.
void require_gfortran(Address argument);
Address fortran_root_address(Address argument);
bool is_empty_fortran_array(Address argument);
const Type& fortran_root_type(Program& program, Address argument);
Root find_fortran_root(Resolver& resolver, const Type& type, Address argument);
// From the argument's lowest element to its highest.
Range fortran_extent(Address argument);

// Spells "Cell%State" as C would, and as the debug information has it.
std::string c_member_paths(std::string_view fortran_paths);

}  // namespace ferry
