// Works out DWARF's expressions: where a variable is, and what an array's bounds are.
#pragma once

#include <elfutils/libdw.h>

#include <list>
#include <span>

#include "sanitizer/debug/frames.h"

namespace ferry::sanitizer {

// Nothing if the address cannot be read.
std::optional<Address> read_word(Address address, size_t size = kPointerSize);

class Evaluator {
 public:
  // For globals, which need no frame.
  explicit Evaluator(Address bias) : bias_(bias) {}
  Evaluator(Address bias, const CallFrame& frame, Dwarf_Die function);

  // A variable that is in registers or in pieces is put together in memory that lasts as long as this.
  std::optional<Address> locate(Dwarf_Die variable);

  // An attribute that may be a constant, an expression of the object's address, or a variable.
  std::optional<int64_t> value(Dwarf_Die entry, unsigned name, Address object);

 private:
  // Where something is, or else what it is.
  struct Result {
    Address number;
    bool is_value;
  };
  using Steps = std::span<const Dwarf_Op>;

  Steps steps_of(Dwarf_Attribute& attribute) const;
  std::optional<Result> run(Dwarf_Attribute& attribute, Steps steps, Address object) const;
  std::optional<Address> operand(Dwarf_Attribute& attribute, const Dwarf_Op& step) const;
  std::optional<Address> register_value(size_t number, Address offset) const;

  Address bias_;
  const CallFrame* frame_ = nullptr;
  std::optional<Address> frame_base_;
  std::list<std::vector<std::byte>> assembled_;
};

}  // namespace ferry::sanitizer
