// The image of any number of graphs on one device. Blocks and slots are both counted, as OpenACC
// counts data and attachments: a block is there while a graph holds it, and a slot holds a device
// address while a graph has followed it.
#pragma once

#include <span>

#include "graph/graph.h"
#include "support/address_counts.h"
#include "transfer/mover.h"
#include "transfer/residents.h"

namespace ferry {

class Mirror {
 public:
  explicit Mirror(Device& device) : residents_(device), mover_(device, residents_, slots_) {}

  const Residents& residents() const { return residents_; }
  const Mover& mover() const { return mover_; }

  // Sends the blocks that are new to the device, and attaches the new slots of the others.
  // `outdated` blocks are sent even if they are there. A failure leaves the graph unheld.
  void hold(const Graph& graph, const BlockSet& outdated = {});

  // Sends blocks of a held graph again.
  void update(const Graph& graph, const BlockSet& outdated);

  // Detaches and unmaps what no other graph holds. bring_back concerns borrowed blocks only.
  void release(const Graph& graph, bool bring_back);

  // Drops the parts of graphs that lie in ranges which the program has freed.
  void release_freed(std::span<const Graph> parts, std::span<const Range> freed);

  // Makes those links of a graph unfollowed which, on the device, lead into these device ranges.
  void unfollow_links(Graph& graph, std::span<const Range> freed_on_device);

  bool shares_slots(const Graph& graph) const { return !slots_.shared(graph.slots).empty(); }

 private:
  void note_attached_by_program(const Graph& graph, const AddressSet& new_slots);

  Residents residents_;
  AddressCounts slots_;
  AddressSet attached_by_program_;
  Mover mover_;
};

}  // namespace ferry
