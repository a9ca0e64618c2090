// Mends what has been fetched from the device, in the places that no slot covers. What belongs to
// the host keeps the host's value, and a link that a kernel has stored becomes a host address.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "graph/graph.h"
#include "ledger/ledger.h"
#include "transfer/address_map.h"

namespace ferry {

// The pointers that the program's directives have attached to data of its own, by their slots.
struct Attachment {
  Address on_device = 0;  // zero while it is the runtime's business alone
  size_t count = 0;
};
using Attachments = std::map<Address, Attachment>;

class HostValues {
 public:
  enum class Naming : uint8_t {
    kNone,
    kMembers,
    kAgainstPolicy,  // members whose policy would keep the host's value
  };

  HostValues(Graph& graph, Naming naming, const AddressMap& map, const Attachments& attachments,
             const Ledger& ledger);
  ~HostValues();

  bool has_any() const { return graph_.has_host_values() || !attachments_.empty(); }
  // The buffer stands for the host range. Threads call this at the same time.
  void mend(Range host, std::byte* buffer);

  // The places that have become links.
  AddressSet new_slots() const { return AddressSet::of(new_slots_); }

 private:
  void keep(std::span<const Range> parts, Range host, std::byte* buffer);
  void keep(Range part, std::byte* copy);
  void mend_unfollowed(const Unfollowed& pointer, std::byte* copy);
  void translate(Address slot, std::byte* copy);

  const Graph& graph_;
  Naming naming_;
  const AddressMap& map_;
  const Attachments& attachments_;
  const Ledger& ledger_;
  std::mutex mutex_;
  std::vector<Address> new_slots_;
  std::vector<Decisions::Deferred> to_restore_;  // once the copy back is over
};

}  // namespace ferry
