// The blocks that libferry holds on one device: their counts, their places, and their entries in the
// runtime's present table. It moves no data.
#pragma once

#include <span>
#include <vector>

#include "transfer/address_map.h"
#include "transfer/block_counts.h"
#include "transfer/present_table.h"
#include "transfer/stream.h"

namespace ferry {

class Residents {
 public:
  explicit Residents(Device& device);

  const AddressMap& map() const { return map_; }
  PresentTable& table() { return table_; }
  const BlockCounts& counts() const { return counts_; }

  // Adds a reference to each block. Returns those that got device memory, which holds nothing yet.
  // A failure changes nothing.
  BlockSet hold(const BlockSet& blocks, std::span<const Address> landmarks);

  // Drops a reference from each. bring_back is for the runtime, should it unmap a borrowed block.
  void release(const BlockSet& blocks, bool bring_back);
  // The same for blocks that the program has freed, whose extents the heap no longer knows.
  void release_freed(std::span<const BlockSet> references, std::span<const Range> extents);

  void expect_high_tags() { map_.has_high_tags = true; }
  void make_present(Range block);

  bool has_borrowed(const BlockSet& blocks) const { return !(borrowed_ & blocks).empty(); }
  // Those of the blocks that are in device memory of libferry's own.
  BlockSet without_borrowed(const BlockSet& blocks) const;

  // Pieces that cover these held blocks. One that takes in others too has holes.
  std::vector<Piece> pieces(const BlockSet& blocks) const;
  // Pieces for those parts of these ranges that have an image on the device.
  std::vector<Piece> pieces(std::span<const Range> ranges) const;

 private:
  std::vector<Address> others_among(const BlockSet& blocks, std::span<const Range> ranges) const;
  std::vector<Range> cover(const BlockSet& blocks, std::vector<Range> joined) const;
  std::vector<Range> within_segments(const BlockSet& blocks, std::vector<Range> joined,
                                     std::vector<Address> barriers) const;
  void place(const BlockSet& blocks, std::span<const Range> ranges);
  void vacate(std::span<const Range> ranges, bool bring_back);
  AddressMap::FirstBlock first_held() const;

  Device& device_;
  BlockCounts counts_;
  BlockSet borrowed_;
  AddressMap map_;
  PresentTable table_;

  // The same blocks tend to move again and again. This holds until any come or go.
  struct Cover {
    BlockSet blocks;
    std::vector<Range> ranges;
  };
  mutable Cover last_cover_;
};

}  // namespace ferry
