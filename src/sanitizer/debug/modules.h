// The executable and the libraries that were built with the sanitizer, and their debug information.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <unordered_map>

#include "sanitizer/base/range_map.h"
#include "types/module.h"

namespace ferry::sanitizer {

struct Place {
  std::string file;  // empty if it is not known
  unsigned line = 0;
  unsigned column = 0;
  std::string function;
};

// Empty if there is no file.
std::string full_path(Dwarf_Die unit, const char* file);

class Modules {
 public:
  // Takes in the one that holds this code.
  void add(Address code, bool is_device_code);
  Module* at(Address address) const;
  bool is_device_code(const Module& module) const { return device_code_.contains(&module); }

  // The function at a return address, then the blocks and inlined functions in it that hold it.
  const std::vector<Dwarf_Die>& scopes(Address caller);

  // Where the call is, then where it was inlined. Places in system headers are left out.
  std::vector<Place> places(Address caller);

  // The name of the source file, if GCC did not instrument this code. Empty if nothing is known.
  std::optional<std::string> uninstrumented_unit(Address code) const;

  bool is_in_main(Address caller);

  struct Global {
    Dwarf_Die entry;
    Address address;
    Address bias;
  };
  const std::vector<Global>& globals();

 private:
  void add_globals(Dwarf_Die scope, Address bias, int depth);

  std::vector<std::unique_ptr<Module>> modules_;
  std::set<const Module*> device_code_;
  std::unordered_map<Address, std::vector<Dwarf_Die>> scopes_;
  std::vector<Global> globals_;
  size_t modules_with_globals_read_ = 0;
};

}  // namespace ferry::sanitizer
