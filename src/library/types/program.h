// What the running program says about itself: its types, globals, literals and stack variables.
// Walking threads share it, and libdw is not thread-safe, so each look-up takes a lock.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "types/frame.h"
#include "types/module.h"
#include "types/type.h"
#include "types/type_reader.h"

namespace ferry {

// An object outside the heap. Its extent is empty if there is none.
struct Variable {
  Range extent;
  bool is_constant = false;
  const Type* type = nullptr;  // known on the stack only
};

// What a C++ object with virtual functions really is.
struct DynamicType {
  std::string name;
  const Type* type;    // null without debug information
  size_t base_offset;  // of the base class whose virtual table was given
};

class Program {
 public:
  Program();

  // Takes in the libraries that were opened or closed since the last call. Returns where the closed
  // ones lay.
  std::vector<Range> refresh();

  // Takes in the shapes and policies of those libraries. Throws if one does not fit.
  void load_rules();
  void set_policy(const Type& record, const std::string& member, Policy policy);

  // The type of the expression that a call's macro was given, or null without debug information.
  const Type* tagged_type(Address tag, Address caller);

  // The type that a gfortran type table stands for. Null if the address is no such table, or if
  // there is no debug information.
  const Type* fortran_type(Address table);

  // Nothing if the address lies in no virtual table.
  std::optional<DynamicType> dynamic_type(Address virtual_table);

  // The structs known so far that have a member of this type, at any depth.
  std::vector<const Type*> containers_of(const Type& part);

  std::optional<std::string> source_line(Address code);

  // The type itself, or its definition if it is only declared here.
  const Type& complete(const Type& type) {
    if (type.kind != Type::Kind::kDeclared) return type;
    const Type* known = type.definition.load(std::memory_order_acquire);
    return known ? *known : define(type);
  }

  // Literals are found only if wanted, since nothing marks their extent but a final null.
  Variable find_static(Address address, bool may_be_literal);
  Variable find_local(Address address, std::span<const Frame> frames);
  // The compiler may describe several at one address.
  std::vector<Variable> locals_holding(Address address, std::span<const Frame> frames);

 private:
  const Type& define(const Type& declared);
  Module* module_at(Address address) const;
  std::optional<Dwarf_Die> find_tag(Address tag, Address caller);
  std::optional<Dwarf_Die> find_tagged_type(Address tag, Address caller);
  void add_tag(Address address, Dwarf_Die variable);
  void index_tags(Dwarf_Die scope, Address bias, int depth);
  std::vector<Dwarf_Die> find_definitions(std::string_view qualified_name);
  const std::vector<LocalVariable>& locals_at(Address code);

  std::mutex mutex_;
  unsigned long long loader_events_ = 0;
  std::vector<Module*> loaded_;
  std::vector<std::unique_ptr<Module>> modules_;  // closed ones too: their types live on
  RuleBook rules_;
  unsigned rule_changes_ = 0;
  TypeReader types_;
  std::unordered_map<Address, std::optional<Dwarf_Die>> tags_;
  std::unordered_map<Address, std::vector<LocalVariable>> locals_;
};

}  // namespace ferry
