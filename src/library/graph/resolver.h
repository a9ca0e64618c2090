// Decides what a pointer points at: which block, and which objects in it have the pointer's type.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "support/address.h"
#include "types/program.h"

namespace ferry {

struct Block {
  enum class Storage : uint8_t { kHeap, kFixed, kConstant };

  Range extent;
  Storage storage = Storage::kHeap;
};

// Objects of one type at even distances, in one block.
struct Objects {
  const Type* type = nullptr;
  Address first = 0;
  size_t count = 0;
  size_t stride = 0;
  Range block;

  Address at(size_t index) const { return first + index * stride; }
  // The elements of an array inside one of the objects.
  Objects inner(size_t index, const InnerArray& array) const;
  // The elements of the first object's flexible member, if they hold pointers.
  std::optional<Objects> tail() const;
};

struct Target {
  Block block;
  Objects objects;
  size_t base_offset = 0;  // of the pointer's own type in the objects, which may derive from it
};

struct Root {
  Address address;
  Target target;

  const Type* type() const { return target.objects.type; }
};

// Each walking thread has a copy, for the sake of its cache.
class Resolver {
 public:
  Resolver(Program& program, std::span<const Frame> frames) : program_(&program), frames_(frames) {}

  // known_size is that of the array at the address, or zero. Throws if the root is of no use.
  Root find_root(Address address, const Type& type, size_t known_size);

  // Nothing if the pointer in the slot is not to be followed. Throws for an unusable type.
  std::optional<Target> follow(Address slot, const Link& link);

  // The definition of a link's target.
  const Type& target_of(const Link& link) const { return program_->complete(*link.target); }

  const std::vector<const Type*>& containers_of(const Type& part);

 private:
  Target target_in(Block block, Address pointer, const Type& type, Address slot);
  const Type* type_behind(Address slot, const Link& link);
  void refuse_automatic_array(Address slot, const Link& link, const Type& type) const;
  std::optional<Block> find_block(Address pointer, const Type& type, bool may_be_end);
  std::optional<Block> block_at(Address address, Address pointer, const Type& type);
  Variable find_variable(Address address, const Type& type);

  Program* program_;
  std::span<const Frame> frames_;
  std::map<Address, Variable> variables_;         // by where they end
  std::map<Address, const Type*> fortran_types_;  // by their tables
  std::map<Address, std::optional<DynamicType>> dynamic_types_;
  std::map<const Type*, std::vector<const Type*>> containers_;
};

}  // namespace ferry
