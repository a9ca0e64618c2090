// Finds the blocks that the program has mapped with directives of its own. libferry links to such a
// borrowed block, holds a reference to it, and does not send it.
#pragma once

#include <span>
#include <vector>

#include "device/device.h"
#include "graph/block_set.h"
#include "transfer/address_map.h"

namespace ferry {

// Where the runtime cannot say whether a range is free, this tells where else to ask than at its ends.
void note_mapped_by_program(Address section);
// The program may have mapped others too, so every block has to be asked about.
void note_unseen_mappings();

// Whether host and device have just one copy of the byte with these addresses, as in managed memory.
bool is_shared(Address host, Address device);

// The ranges cover the blocks. Returns a segment for each borrowed block, in order.
// Throws if the program has mapped only a part of a block.
std::vector<Segment> find_borrowed(Device& device, const BlockSet& blocks,
                                   std::span<const Range> ranges);

}  // namespace ferry
