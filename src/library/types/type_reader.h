// Turns DWARF into types, once for each entry.
#pragma once

#include <elfutils/libdw.h>

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "types/containers.h"
#include "types/rule_book.h"
#include "types/type.h"

namespace ferry {

class TypeReader {
 public:
  // Finds the definitions, in any unit of the program, that match a declaration.
  using FindDefinitions = std::function<std::vector<Dwarf_Die>(Dwarf_Die declaration)>;
  TypeReader(FindDefinitions find_definitions, const RuleBook& rules);

  // Has each entry read anew when it is next asked for, as it must be once the rules have changed.
  void forget_entries() { by_entry_.clear(); }

  // These read every type that theirs leads to.
  const Type& type(std::optional<Dwarf_Die> entry);
  const Type& type_of(Dwarf_Die variable);

  // The definition of a declared type, or an unusable type that says why there is none.
  const Type& define(const Type& declared);

  std::vector<const Type*> containers_of(const Type& part);

  // Stands for any of Fortran's intrinsic types.
  const Type& intrinsic() const { return *intrinsic_; }
  // And this for bytes of any kind.
  const Type& bytes() const { return *bytes_; }

 private:
  Type& new_type(Type::Kind kind, std::string name, size_t size);
  Type& declare(std::optional<Dwarf_Die> entry);
  const Type& read(std::optional<Dwarf_Die> entry, int depth);
  const Type& read_definition(const Type& declared, int depth);
  void read_pending();
  void read_pointer(Type& pointer, Dwarf_Die entry);
  void read_descriptor(Type& descriptor, Dwarf_Die entry);
  void read_class(Type& container, Dwarf_Die entry, int depth);
  void read_array(Type& array, Dwarf_Die entry, int depth);
  void read_record(Type& record, Dwarf_Die entry, int depth);
  void read_members(Type& record, Dwarf_Die entry, int depth);
  // For a type that is held by value, and so needs its definition at once.
  const Type& read_whole(std::optional<Dwarf_Die> entry, int depth);
  const Type& member_type(Dwarf_Die member, Dwarf_Die record, size_t room, int depth);
  const Type& pointer_member(const Type& pointer, Dwarf_Die member);
  Type& array_filling(size_t room, const Type& model);
  void link_to_nodes(Type& container, const NodeContainer& kind);
  void lay_out_node(Type& node);
  void apply(const MemberRules& rules, Member& member);
  const Type& host_state(std::string_view name, size_t size);
  // Only damage makes a type a part of itself.
  bool is_sound(const Type& part) const { return !being_read_.contains(&part); }

  FindDefinitions find_definitions_;
  const RuleBook& rules_;
  std::deque<Type> types_;
  std::deque<Shape> shapes_;
  const Type* intrinsic_ = nullptr;
  Type* bytes_ = nullptr;
  std::unordered_set<const Type*> being_read_;
  std::unordered_map<const void*, Type*> by_entry_;
  // Types that have a name and a size so far. Pointers lead on through this, not by recursion.
  std::unordered_map<const Type*, Dwarf_Die> unread_;
  std::vector<Type*> unread_nodes_;
  std::unordered_map<const Type*, Dwarf_Die> declarations_;
  std::unordered_map<const Type*, std::vector<const Type*>> containers_;  // until more are read
};

}  // namespace ferry
