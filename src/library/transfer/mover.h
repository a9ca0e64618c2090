// Copies the contents of held blocks, and translates their pointers on the way.
#pragma once

#include <span>
#include <vector>

#include "graph/fields.h"
#include "graph/graph.h"
#include "support/address_counts.h"
#include "transfer/residents.h"

namespace ferry {

class Mover {
 public:
  // The slots are those that get translated.
  Mover(Device& device, const Residents& residents, const AddressCounts& slots)
      : device_(device), residents_(residents), slots_(slots) {}

  void send(const BlockSet& blocks) const;
  void send(const Fields& fields) const;

  // These write nothing but the blocks or the fields, and no constant. A slot that leads into
  // `freed`, a sorted list of device ranges, keeps its host value.
  void receive(BlockSet blocks, std::span<const Range> freed) const;
  void receive(const Fields& fields, std::span<const Range> freed) const;

  // Those of the slots whose device copy already holds the device's address of their target.
  AddressSet attached(const AddressSet& slots) const;

 private:
  CutTest splits_pointer() const;

  Device& device_;
  const Residents& residents_;
  const AddressCounts& slots_;
};

}  // namespace ferry
