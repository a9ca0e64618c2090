// The executable or one shared library of the running program: its globals and debug information.
#pragma once

#include <elfutils/libdwfl.h>
#include <link.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "support/address.h"

namespace ferry {

class Module {
 public:
  explicit Module(const dl_phdr_info& loaded);
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  bool is(const dl_phdr_info& loaded) const;
  bool is_executable() const { return is_executable_; }
  Range thread_data() const { return thread_data_; }
  Range extent() const { return extent_; }
  Address bias() const { return bias_; }
  bool is_constant(Address address) const;

  // The global, or the string literal, that holds this address. Empty if there is none.
  Range find_global(Address address);
  // Whether the global that starts here is a struct or a common block with more than one member.
  bool has_several_members(Address global);
  // A literal's letters have this many bytes.
  Range find_literal(Address address, size_t letter);
  // All that lies between two globals, as an unnamed constant or a compound literal does.
  Range find_gap(Address address);
  // The variable at this distance from a thread's handle, as distances. Empty if there is none.
  Range find_thread_local(Address distance);

  // Null if the address lies in no C++ virtual table.
  const char* virtual_table_symbol(Address address);

  // The compilation units. With split DWARF, these are the ones from the .dwo files.
  struct Unit {
    Dwarf_Die entry;
    Dwarf_Die skeleton;  // holds the code addresses
  };
  const std::vector<Unit>& units();
  std::optional<Dwarf_Die> unit_with_code(Address code);

  // The structs, classes and unions that are defined under this bare name, in any scope.
  std::vector<Dwarf_Die> definitions(std::string_view name);
  // Those that have a member or a base with this name and size, each once.
  std::vector<Dwarf_Die> holders_of(std::string_view part, size_t part_size);
  // Whether any of the program's types have been looked for here.
  bool has_been_read() const { return units_.has_value(); }

 private:
  Dwfl_Module* file();
  const std::vector<Range>& globals();
  const std::unordered_multimap<std::string_view, Dwarf_Die>& all_definitions();
  void index_definitions(Dwarf_Die scope, int depth);

  std::string path_;
  bool is_executable_;
  Address bias_;
  Range extent_;
  std::vector<Range> constant_parts_;
  std::vector<Range> loaded_parts_;
  Range thread_data_;  // as distances from a thread's handle

  // Each of these is read when it is first needed.
  Dwfl* session_ = nullptr;
  Dwfl_Module* file_ = nullptr;
  std::optional<std::vector<Range>> globals_;
  std::optional<std::unordered_set<Address>> struct_globals_;  // without the bias
  std::vector<Range> thread_locals_;                           // as offsets in the thread's data
  std::optional<std::unordered_multimap<std::string, Dwarf_Die>> holders_;  // by a member's key
  std::vector<std::pair<Range, const char*>> virtual_tables_;
  std::optional<std::vector<Unit>> units_;
  std::optional<std::unordered_multimap<std::string_view, Dwarf_Die>> definitions_;
};

}  // namespace ferry
