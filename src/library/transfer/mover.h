// Copies the contents of held blocks, and translates their pointers on the way.
#pragma once

#include <span>
#include <vector>

#include "graph/fields.h"
#include "graph/graph.h"
#include "support/address_counts.h"
#include "transfer/offsets.h"
#include "transfer/residents.h"

namespace ferry {

class Mover {
 public:
  // The slots are those that get translated.
  Mover(Device& device, const Residents& residents, const AddressCounts& slots,
        const Offsets& offsets)
      : device_(device), residents_(residents), slots_(slots), offsets_(offsets) {}

  // Returns the fingerprint of the slots that it sent.
  uint64_t send(const BlockSet& blocks) const;
  void send(const Fields& fields) const;

  // These write nothing but the blocks or the fields, and no constant.
  void receive(BlockSet blocks) const;
  void receive(const Fields& fields) const;

  // Shows the device's bytes for each part of each block, with pointers as the host would have
  // them. Threads call it at the same time.
  using ReadPart = std::function<void(Range block, Range part, const std::byte* bytes)>;
  void read(const BlockSet& blocks, const ReadPart& visit) const;

  // Shows what the device has in those of the slots that lie in the blocks, on one thread at a time.
  void read_slots(const BlockSet& blocks, const AddressSet& slots,
                  const std::function<void(Address slot, Address value)>& visit) const;

 private:
  class Repointer;

  template <typename Visit>
  void read_parts(const BlockSet& blocks, Visit&& visit) const;
  Address device_address(Address host) const;
  CutTest splits_pointer() const;

  Device& device_;
  const Residents& residents_;
  const AddressCounts& slots_;
  const Offsets& offsets_;
};

}  // namespace ferry
