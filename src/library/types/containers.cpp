#include "types/containers.h"

#include <algorithm>
#include <array>

#include "types/die.h"
#include "types/layout.h"
#include "types/type_reader.h"

namespace ferry {
namespace {

struct Known {
  std::string_view prefix;
  std::string_view value_parameter;
  std::string_view node_base;
};

constexpr std::array kKnown{Known{"_List_base<", "_Tp", "_List_node_base"},
                            Known{"_Fwd_list_base<", "_Tp", "_Fwd_list_node_base"},
                            Known{"_Rb_tree<", "_Val", "_Rb_tree_node_base"},
                            Known{"_Hashtable<", "_Value", "_Hash_node_base"}};

void retarget(Type& holder, std::string_view old_name, const Type& target) {
  for (Link& link : holder.links) {
    if (link.target && link.target->name == old_name) link.target = &target;
  }
}

}  // namespace

std::optional<NodeContainer> as_node_container(Dwarf_Die record) {
  for (const Known& known : kKnown) {
    if (!dwarf::name(record).starts_with(known.prefix)) continue;
    const std::optional<Dwarf_Die> value = dwarf::template_argument(record, known.value_parameter);
    if (!value) continue;
    const std::optional<Dwarf_Die> allocator = dwarf::template_argument(record, "_Alloc");
    return NodeContainer{known.node_base, *value,
                         allocator && !dwarf::name(*allocator).starts_with("allocator<")};
  }
  return {};
}

bool is_node_base(std::string_view record_name) {
  return std::ranges::find(kKnown, record_name, &Known::node_base) != kKnown.end();
}

// The value's type may be the one that is being read, so the node is laid out later.
void TypeReader::link_to_nodes(Type& container, const NodeContainer& kind) {
  const auto base = std::ranges::find_if(container.links, [&](const Link& link) {
    return link.target && link.target->name == kind.node_base;
  });
  if (base == container.links.end()) return;
  Type& node = new_type(Type::Kind::kRecord, "", 0);
  node.placement =
      kind.has_own_allocator ? Type::Placement::kInPool : Type::Placement::kOneToABlock;
  node.members = {{"", 0, base->target}, {"", 0, &declare(kind.value)}};
  unread_nodes_.push_back(&node);
  retarget(container, kind.node_base, node);
  for (Link& link : container.links) link.is_in_header = link.target == &node;

  Type& bucket = new_type(Type::Kind::kPointer, "bucket", kPointerSize);
  bucket.placement = Type::Placement::kBuckets;
  bucket.links.push_back({.target = &node});
  retarget(container, std::string(kind.node_base) + "*", bucket);
}

void TypeReader::lay_out_node(Type& node) {
  Member& base = node.members[0];
  Member& value = node.members[1];
  if (value.type->kind == Type::Kind::kDeclared) value.type = &read_definition(*value.type, 0);
  value.offset = base.type->size;
  node.size = value.offset + value.type->size;
  node.name = "node of " + title(*value.type);
  lay_out_record(node);
  node.tail = {};
  node.is_flexible = false;
  for (Link& link : node.links) {
    if (link.offset < value.offset) link.target = &node;
  }
}

}  // namespace ferry
