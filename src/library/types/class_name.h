// Matches a C++ class's name in the symbol table with its name in the debug information.
#pragma once

#include <string>
#include <string_view>

namespace ferry {

// "ns::Box<long>" for the symbol of its virtual table.
std::string class_of_virtual_table(const char* symbol);

// "Box" for "ns::Box<long>".
std::string_view bare_class_name(std::string_view name);

// Whether two qualified names are one, though one says `long` where the other says `long int`.
bool same_class_name(std::string_view a, std::string_view b);

}  // namespace ferry
