// The executable or one shared library of the running program: its globals and debug information.
#pragma once

#include <elfutils/libdwfl.h>
#include <link.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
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
  Range extent() const { return extent_; }
  Address bias() const { return bias_; }
  bool is_constant(Address address) const;

  // The global, or the string literal, that holds this address. Empty if there is none.
  Range find_global(Address address);
  Range find_literal(Address address);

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

 private:
  Dwfl_Module* file();
  const std::vector<Range>& globals();
  void index_definitions(Dwarf_Die scope, int depth);

  std::string path_;
  Address bias_;
  Range extent_;
  std::vector<Range> constant_parts_;

  // Each of these is read when it is first needed.
  Dwfl* session_ = nullptr;
  Dwfl_Module* file_ = nullptr;
  std::optional<std::vector<Range>> globals_;
  std::vector<std::pair<Range, const char*>> virtual_tables_;
  std::optional<std::vector<Unit>> units_;
  std::optional<std::unordered_multimap<std::string_view, Dwarf_Die>> definitions_;
};

}  // namespace ferry
