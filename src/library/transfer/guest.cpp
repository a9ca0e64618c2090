#include "transfer/guest.h"

namespace ferry {

Range Guest::own_block(Address address) const {
  const Segment* segment = mirror_.residents().map().at_host(address);
  return segment && segment->allocation ? mirror_.residents().counts().find(address) : Range{};
}

void Guest::make_present(Address address) {
  for (const Address place : {address, address - 1}) {
    if (const Range block = own_block(place); !block.empty()) return mirror_.make_present(block);
  }
}

Address Guest::host_address(Address device) const {
  const Segment* segment = mirror_.residents().map().at_device(device);
  const Address host = segment ? segment->host.start + (device - segment->device) : 0;
  return own_block(host).empty() ? 0 : host;
}

void Guest::hold(Range section, Holds::Count count) {
  const BlockSet block = mirror_.residents().counts().set_of(own_block(section.start));
  if (roots_.holds().add(section, block, count)) mirror_.hold({.blocks = block});
}

void Guest::let_go(Range section, Holds::Count count, bool bring_back) {
  const Range block = own_block(section.start);
  if (block.empty() || !roots_.holds().drop(section, count)) return;
  const BlockCounts& counts = mirror_.residents().counts();
  const bool is_last_holder = !counts.held_once(counts.set_of(block)).empty();
  if (bring_back && is_last_holder) receive_changes(section);
  const BlockSet unheld = roots_.holds().take_if_unheld(block);
  if (!unheld.empty()) mirror_.release({.blocks = unheld}, false);
}

bool Guest::is_link(Address slot, Address target) const {
  return mirror_.is_slot(slot) && (!held_block(target).empty() || !held_block(target - 1).empty());
}

void Guest::attach_to_present(Address slot, Address target) {
  if (is_link(slot, target)) return mirror_.send_slot(slot);
  if (read_slot(slot) == 0 || device_.device_address(target) == 0) return;
  attach(slot);
  note_attachment(slot, target);
}

void Guest::note_attachment(Address slot, Address target) {
  const Address on_device = device_.device_address(target);
  if (on_device != 0) mirror_.set_attachment(slot, on_device - (target - read_slot(slot)));
}

}  // namespace ferry
