// Decides what a pointer points at: which block, and which objects in it have the pointer's type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "heap/named_blocks.h"
#include "support/address.h"
#include "types/program.h"

namespace ferry {

struct Block {
  enum class Storage : uint8_t { kHeap, kFixed, kConstant };

  Range extent;
  Storage storage = Storage::kHeap;
  Range room = extent;  // for a pointer's objects: less, if it lies in a named part of a pool
};

// Objects of one type at even distances, in one block.
struct Objects {
  const Type* type = nullptr;
  Address first = 0;
  size_t count = 0;
  size_t stride = 0;
  Range block;

  Address at(size_t index) const { return first + index * stride; }
  // These find the object that holds a place. The last one may run on to the block's end.
  size_t index_of(Address place) const { return std::min((place - first) / stride, count - 1); }
  size_t offset_of(Address place) const { return place - at(index_of(place)); }
  // The elements of an array inside one of the objects.
  Objects inner(size_t index, const InnerArray& array) const;
  // The elements of the first object's flexible member, if they hold pointers.
  std::optional<Objects> tail() const;
};

struct Target {
  Block block;
  Objects objects;
  size_t base_offset = 0;  // of the pointer's own type in the objects, which may derive from it
  ptrdiff_t bias = 0;      // what leads from a pointer that lies outside its block into it
  bool is_suspect = false;
  bool may_be_offset = false;  // it ends its block, but also lies one element before the next
};

struct Root {
  Address address;
  Target target;

  const Type* type() const { return target.objects.type; }
};

// Each walking thread has a copy, for the sake of its cache.
class Resolver {
 public:
  Resolver(Program& program, const heap::NamedBlocks& named, std::span<const Frame> frames)
      : program_(&program), named_(&named), frames_(frames) {}

  // known_size is that of the array at the address, or zero. Throws if the root is of no use.
  Root find_root(Address address, const Type& type, size_t known_size);

  // Nothing if the pointer in the slot is not to be followed. Throws for an unusable type.
  std::optional<Target> follow(Address slot, const Link& link);

  // The block in which a shape's section starts. On the stack, the section may itself be one.
  std::optional<Block> block_holding(Range section, const Type& type);

  // One object with virtual functions, as what it really is.
  Target as_real_object(const Target& declared, Address slot);

  // The type's definition. Throws if some of its pointers cannot be known.
  const Type& usable(const Type& type, Address slot) const;

  // The definition of a link's target.
  const Type& target_of(const Link& link) const { return program_->complete(*link.target); }

  const std::vector<const Type*>& containers_of(const Type& part);

  Program& program() const { return *program_; }
  std::span<const Frame> frames() const { return frames_; }
  bool has_named_blocks() const { return !named_->empty(); }
  bool is_on_stack(Address address) const;

 private:
  Target target_in(Block block, Address pointer, const Type& type, Address slot);
  std::optional<Target> find_nodes(Address pointer, const Type& type, Address slot);
  const Type* type_behind(Address slot, const Link& link);
  void refuse_automatic_array(Address slot, const Link& link, const Type& type) const;
  std::optional<Block> find_block(Address pointer, const Type& type, bool may_be_end);
  std::optional<Block> block_at(Address address, Address pointer, const Type& type);
  Variable find_variable(Address address, const Type& type);

  Program* program_;
  const heap::NamedBlocks* named_;
  std::span<const Frame> frames_;
  std::map<Address, Variable> variables_;         // by where they end
  std::map<Address, const Type*> fortran_types_;  // by their tables
  std::map<Address, std::optional<DynamicType>> dynamic_types_;
  std::map<const Type*, std::vector<const Type*>> containers_;
};

}  // namespace ferry
