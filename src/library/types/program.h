// What the running program says about itself: its types, globals, literals and stack variables.
// Walking threads share it, and libdw is not thread-safe, so each look-up takes a lock.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "types/frame.h"
#include "types/hulls.h"
#include "types/module.h"
#include "types/type.h"
#include "types/type_reader.h"

namespace ferry {

// An object outside the heap. Its extent is empty if there is none.
struct Variable {
  Range extent;
  bool is_constant = false;
  const Type* type = nullptr;  // known on the stack only
  bool is_vague = false;       // the extent takes in the object, and perhaps others
  bool has_several_members = false;
};

// What a C++ object with virtual functions really is.
struct DynamicType {
  std::string name;
  const Type* type;    // null without debug information
  size_t base_offset;  // of the base class whose virtual table was given
};

// Grows whenever a library is opened or closed.
unsigned long long count_loader_events();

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

  // The hulls of a struct, among the types of the executable and of the libraries read so far.
  const std::vector<Hull>& hulls_of(const Type& part);

  const Link& untyped_pointer() const { return untyped_pointer_; }
  const Type& bytes() const { return types_.bytes(); }

  // The extent of the shared library that holds an address. Empty for the executable.
  Range library_around(Address address) const;
  // The loaded modules' extents, and their thread-local data as distances from a thread's handle.
  std::vector<Range> module_extents() const;
  std::vector<Range> thread_data() const;

  Variable find_static(Address address);
  // What has no symbol. For a pointer to characters, it is taken for a literal with a final null.
  Variable find_unnamed_static(Address address, const Type& pointed_at);
  Variable find_thread_local(Address address, Address thread);
  // What lies between the known variables of a frame, as a variable-length array does.
  Variable find_unnamed_local(Address address, std::span<const Frame> frames);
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
  struct Local;
  std::vector<Local> locals_in(const Frame& owner, std::span<const Frame> frames);

  std::mutex mutex_;
  unsigned long long loader_events_ = 0;
  std::vector<Module*> loaded_;
  std::vector<std::unique_ptr<Module>> modules_;  // closed ones too: their types live on
  RuleBook rules_;
  unsigned rule_changes_ = 0;
  TypeReader types_;
  Link untyped_pointer_{.target = &types_.type(std::nullopt)};
  std::unordered_map<Address, std::optional<Dwarf_Die>> tags_;
  std::unordered_map<Address, std::vector<LocalVariable>> locals_;
  std::unordered_map<const Type*, std::vector<Hull>> hulls_;
};

}  // namespace ferry
