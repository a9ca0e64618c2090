// Finds the block that holds an address, in whatever kind of memory that lies.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "heap/named_blocks.h"
#include "heap/threads.h"
#include "types/program.h"

namespace ferry {

struct Block {
  enum class Storage : uint8_t { kHeap, kFixed, kConstant };

  Range extent;
  Storage storage = Storage::kHeap;
  Range room = extent;  // for a pointer's objects: less, if it lies in a named part of a pool
  // Nothing records where the object ends, so the block is all the memory that it may take.
  bool is_vague = false;
  const Type* declared = nullptr;    // of a stack variable
  bool has_several_members = false;  // known of variables only
};

class Locator {
 public:
  // Gives the extent of the mapped block outside the heap that holds an address, or an empty range.
  using FindMapped = std::function<Range(Address)>;

  Locator(Program& program, const heap::NamedBlocks& named, std::span<const Frame> frames,
          FindMapped find_mapped);

  // An allocation, a variable or a named block: one whose extent is on record.
  std::optional<Block> known_block(Address address);
  // Or else a literal, a mapping, or a stretch of a stack.
  std::optional<Block> any_block(Address address, const Type& pointed_at);
  // The allocation or variable, even where a part of it has a name.
  std::optional<Block> whole_block(Address address, const Type& pointed_at);

  // Takes the caller's word for a variable's extent.
  Block add_variable(Range extent);

  // Quickly rules out most numbers that only look like addresses.
  bool may_hold(Address address);

  Program& program() const { return *program_; }
  std::span<const Frame> frames() const { return frames_; }
  bool has_named_blocks() const { return !named_->empty(); }
  bool is_on_stack(Address address) const;

 private:
  std::optional<Block> unnamed_block(Address address);
  Variable find_variable(Address address);
  Variable find_unrecorded(Address address, const Type& pointed_at);
  Variable find_on_other_stack(Address address);
  std::optional<Block> block_of(const Variable& variable) const;
  const std::vector<heap::Thread>& threads();

  Program* program_;
  const heap::NamedBlocks* named_;
  std::span<const Frame> frames_;
  FindMapped find_mapped_;

  // These are filled as they are needed. Variables go by where they end.
  std::map<Address, Variable> variables_;
  std::map<Address, Variable> unrecorded_;
  std::optional<std::vector<heap::Thread>> threads_;
  std::vector<Range> outside_heap_;
};

}  // namespace ferry
