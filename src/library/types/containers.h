// libstdc++'s lists, maps and sets link their nodes through a base class that says nothing of the
// value. This knows where each keeps the value's type.
#pragma once

#include <elfutils/libdw.h>

#include <optional>
#include <string_view>

namespace ferry {

struct NodeContainer {
  std::string_view node_base;  // the struct that its links point at
  Dwarf_Die value;
  bool has_own_allocator;
};

// Nothing for any other record.
std::optional<NodeContainer> as_node_container(Dwarf_Die record);

bool is_node_base(std::string_view record_name);

}  // namespace ferry
