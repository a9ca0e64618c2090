#include "transfer/roots.h"

#include <utility>

#include "graph/fingerprint.h"
#include "graph/members.h"
#include "graph/walk.h"
#include "support/error.h"
#include "transfer/host_values.h"

namespace ferry {
namespace {

Error never_mapped() {
  return {FERRY_ERROR_NOT_MAPPED,
          "the root is not mapped on this device. Call ferry_copyin first, with this very pointer "
          "and not its address, and do not free or reallocate the root in between"};
}

// Whether the root is a struct within the holder's root, as &model->grid is.
bool is_member(const Root& root, const Root& holder) {
  const Objects& outer = holder.target.objects;
  return root.target.block.extent == outer.block && root.address >= outer.first &&
         outer.type->size > root.type()->size &&
         has_member_at(*outer.type, (root.address - outer.first) % outer.stride, *root.type());
}

}  // namespace

void Roots::copyin(const Resolver& resolver, const Root& root) {
  if (const auto known = find(root.address, root.type()); known != mappings_.end()) {
    ++known->second.copyins;
    return;
  }
  settle_stale_links();
  Mapping mapping{root, reconciled(walk(resolver, root.target))};
  mirror_.hold(mapping.graph);
  mappings_.emplace(root.address, std::move(mapping));
}

void Roots::release(Address root, const Type* type, bool bring_back) {
  auto entry = find(root, type);
  if (entry == mappings_.end()) entry = mappings_.find(root);
  if (entry == mappings_.end()) throw never_mapped();
  Mapping& mapping = entry->second;
  if (mapping.copyins > 1) {
    --mapping.copyins;
    return;
  }
  if (bring_back) {
    settle_stale_links();
    const BlockSet leaving = counts().held_once(mapping.graph.blocks);
    receive(mapping, mirror_.residents().without_borrowed(leaving), {});
  }
  const Graph graph = std::move(mappings_.extract(entry).mapped().graph);
  mirror_.release(graph, bring_back);
}

void Roots::update_device(const Resolver& resolver, const Root& root, const char* members) {
  const std::vector<Mapping*> holders = holders_of(root);
  if (!members && find(root.address, root.type()) != mappings_.end()) {
    return update_whole(resolver, root, *holders.front());
  }
  settle_stale_links();
  const auto named = named_part(resolver, root, members, *holders.front());
  const Graph part = reconciled(named ? walk(resolver, *named) : walk(resolver, root.target));
  // The rest of the device's graph may still lead to the old blocks, so all of them stay.
  for (Mapping* holder : holders) {
    replace(resolver, *holder, holder->graph.with(part),
            holder == holders.front() ? part.blocks : BlockSet{});
  }
  if (named) mirror_.mover().send(Fields(*named));
}

void Roots::update_whole(const Resolver& resolver, const Root& root, Mapping& mapping) {
  settle_stale_links(&mapping);
  if (has_same_links(mapping.graph, resolver))
    return mirror_.update(mapping.graph, mapping.graph.blocks);
  Graph graph = reconciled(walk(resolver, root.target));
  // Equal pages become the old ones, which the counts share.
  graph.blocks.heap = (mapping.graph.blocks.heap & graph.blocks.heap) | graph.blocks.heap;
  const BlockSet outdated = graph.blocks;
  replace(resolver, mapping, std::move(graph), outdated);
  mapping.freed_on_device.clear();
}

void Roots::update_host(const Resolver& resolver, const Root& root, const char* members) {
  Mapping& holder = *holders_of(root).front();
  settle_stale_links();
  if (!members && find(root.address, root.type()) != mappings_.end()) {
    return receive(holder, holder.graph.blocks, {});
  }
  const auto named = named_part(resolver, root, members, holder);
  std::vector<Objects> writable = named.value_or(std::vector<Objects>{});
  std::erase_if(writable, [&](const Objects& each) { return counts().is_constant(each.block); });
  receive(holder, {}, Fields(writable));

  // What comes back may hold links that a kernel changed, and those may lead to more.
  BlockSet received;
  while (true) {
    const BlockSet reached =
        reconciled(named ? walk(resolver, *named) : walk(resolver, root.target)).blocks;
    const BlockSet missing = reached - counts().unheld(reached) - received;
    if (missing.empty()) return;
    receive(holder, missing, {});
    received = received | missing;
  }
}

void Roots::forget(std::span<const Range> freed) {
  std::vector<Graph> freed_parts;
  std::vector<Range> on_device;
  for (const Piece& piece : mirror_.residents().pieces(freed)) {
    on_device.push_back({piece.device, piece.device_end() + 1});
  }
  for (auto& [root, mapping] : mappings_) {
    if (!mapping.graph.blocks.heap.overlaps(freed)) continue;
    Graph part = mapping.graph.extract(freed);
    freed_parts.push_back(std::move(part));
    mapping.freed_on_device.insert(mapping.freed_on_device.end(), on_device.begin(),
                                   on_device.end());
    normalise(mapping.freed_on_device);
    may_have_stale_links_ = true;
  }
  mirror_.release_freed(freed_parts, freed);

  for (const Range block : freed) {
    auto entry = mappings_.lower_bound(block.start);
    while (entry != mappings_.end() && entry->first < block.end) {
      mirror_.release(mappings_.extract(entry++).mapped().graph, false);
    }
  }
}

Roots::Mappings::iterator Roots::find(Address root, const Type* type) {
  const auto [first, last] = mappings_.equal_range(root);
  const auto found = std::find_if(first, last, [&](const auto& entry) {
    return type && same_type(*entry.second.root.type(), *type);
  });
  return found != last ? found : mappings_.end();
}

// The root's own mapping, or else all those whose graphs it lies in.
std::vector<Roots::Mapping*> Roots::holders_of(const Root& root) {
  if (const auto own = find(root.address, root.type()); own != mappings_.end()) {
    return {&own->second};
  }
  std::vector<Mapping*> holders;
  for (auto& [address, mapping] : mappings_) {
    const Range block = mapping.graph.blocks.find(root.target.block.extent.start);
    if (!block.empty()) holders.push_back(&mapping);
  }
  if (holders.empty()) throw never_mapped();
  return holders;
}

// The objects that an update is about, or none if it is about the root's whole block.
std::optional<std::vector<Objects>> Roots::named_part(const Resolver& resolver, const Root& root,
                                                      const char* members,
                                                      const Mapping& holder) const {
  Target start = root.target;
  if (is_member(root, holder.root)) {
    start.objects.first = root.address;
    start.objects.count = 1;
  } else if (!members) {
    return {};
  }
  std::vector<Objects> named =
      members ? find_members(resolver, start, members) : std::vector{start.objects};
  for (const Objects& objects : named) {
    if (counts().holds(objects.block)) continue;
    throw Error(FERRY_ERROR_NOT_MAPPED,
                "this block is not on the device, since it was linked in after the last copy. "
                "Call ferry_update_device for it, or for the whole graph, first",
                objects.block.start);
  }
  return named;
}

Graph Roots::reconciled(Graph graph) const {
  counts().reconcile(graph.blocks.fixed);
  return graph;
}

void Roots::replace(const Resolver& resolver, Mapping& mapping, Graph graph,
                    const BlockSet& outdated) {
  if (graph.blocks == mapping.graph.blocks && graph.slots == mapping.graph.slots) {
    mirror_.update(graph, outdated);
    // The old sets stay, since the counts share their pages.
    graph.blocks = std::move(mapping.graph.blocks);
    graph.slots = std::move(mapping.graph.slots);
    mapping.graph = std::move(graph);
    return;
  }
  mirror_.hold(graph, outdated);
  mirror_.release(std::exchange(mapping.graph, std::move(graph)), false);
  if (mirror_.shares_slots(mapping.graph)) share_changes(resolver, mapping);
}

// The device may still link to a freed block. That must be known before its address is used again,
// or anything comes back, except in a graph whose links are all about to be sent.
void Roots::settle_stale_links(const Mapping* except) {
  if (!may_have_stale_links_) return;
  for (auto& [address, mapping] : mappings_) {
    if (&mapping == except || mapping.freed_on_device.empty()) continue;
    mirror_.unfollow_links(mapping.graph, mapping.freed_on_device);
    mapping.freed_on_device.clear();
  }
  may_have_stale_links_ = except && !except->freed_on_device.empty();
}

// A changed link in a shared block gives the other roots new blocks too, which they must hold.
void Roots::share_changes(const Resolver& resolver, const Mapping& changed) {
  for (auto& [address, other] : mappings_) {
    if (&other == &changed || (other.graph.slots & changed.graph.slots).empty()) continue;
    const Graph reached = reconciled(walk(resolver, other.root.target));
    Graph grown =
        other.graph.with({.blocks = reached.blocks - (reached.blocks - changed.graph.blocks),
                          .slots = reached.slots & changed.graph.slots});
    mirror_.hold(grown);
    mirror_.release(std::exchange(other.graph, std::move(grown)), false);
  }
}

void Roots::receive(Mapping& holder, const BlockSet& blocks, const Fields& fields) {
  HostValues host_values(holder.graph);
  mirror_.mover().receive(blocks);
  mirror_.mover().receive(fields);
  host_values.restore(mirror_.residents().map());
}

}  // namespace ferry
