#include "transfer/roots.h"

#include <utility>

#include "graph/doubts.h"
#include "graph/walk.h"
#include "support/error.h"
#include "transfer/borrowed.h"
#include "transfer/differences.h"
#include "transfer/overlap.h"

namespace ferry {
namespace {

Error never_mapped() {
  return {FERRY_ERROR_NOT_MAPPED,
          "the root is not mapped on this device. Call ferry_copyin first, with this very pointer "
          "and not its address, and do not free or reallocate the root in between"};
}

}  // namespace

void Roots::copyin(const Context& context, const Root& root, Contents contents) {
  if (const auto known = find(root.address, root.type()); known != mappings_.end()) {
    ++known->second.copyins;
    return;
  }
  settle_stale_links();
  Mapping mapping{root, admitted(context, walk(context.resolver, root.target))};
  Graph& graph = mapping.graph;
  mapping.is_blank = contents == Contents::kLeftOut;
  agree_on_structs(graph);
  note_ceded(graph, mapping);
  const BlockSet unsent_by_policy = graph.unsent;
  if (mapping.is_blank) graph.unsent = graph.blocks;
  mirror_.hold(graph);
  graph.unsent = unsent_by_policy;
  try {
    const BlockSet held_before = held_in_passing(mapping) | held_by_directives_too(mapping);
    mirror_.refresh(graph, held_before - graph.unsent);
  } catch (...) {
    mirror_.release(graph, false);
    throw;
  }
  mappings_.emplace(root.address, std::move(mapping));
}

void Roots::release(const Resolver& resolver, Address root, const Type* type, bool bring_back) {
  auto entry = find(root, type);
  if (entry == mappings_.end()) entry = mappings_.find(root);
  if (entry == mappings_.end()) throw never_mapped();
  Mapping& mapping = entry->second;
  if (mapping.copyins > 1) {
    --mapping.copyins;
    return;
  }
  if (mappings_.size() > 1) adopt_linked_graphs();
  if (bring_back || mappings_.size() > 1) settle_stale_links();
  std::vector<Decisions::Deferred> host_changes;
  if (bring_back) {
    const Residents& residents = mirror_.residents();
    const BlockSet staying = held_in_passing(mapping) | held_by_directives_too(mapping);
    const BlockSet leaving = counts().held_once(mapping.graph.blocks);
    receive_by_policy(resolver, mapping, residents.without_borrowed(leaving | staying),
                      {.starts_afresh = !staying.empty()});
    host_changes =
        mirror_.save_host_changes(mapping.graph, leaving - residents.without_borrowed(leaving));
  } else {
    // The host is free to write over this root's results, which another root would bring again.
    mirror_.forget_delivered(held_in_passing(mapping));
  }
  const Graph graph = std::move(mappings_.extract(entry).mapped().graph);
  const AddressSet resent = mirror_.release_root(graph, bring_back);
  for (const auto& [host, bytes] : host_changes) std::ranges::copy(bytes, bytes_at(host.start));
  // A root that brings their targets again must find these slots unattached.
  const AddressSet loose = mirror_.leading_off_device(resent);
  for (auto& [address, other] : mappings_) mirror_.unfollow(other.graph, loose);
  take_back_ceded(graph);
}

Comparison Roots::compare(const Root& root) {
  const Graph& graph = holders_of(root).front()->graph;
  settle_stale_links();
  Comparison comparison{.mapped = graph.blocks};
  const BlockSet meant_to_match = graph.blocks - (graph.unsent & graph.unreturned);
  comparison.differing = find_differences(mirror_.mover(), meant_to_match, graph);
  return comparison;
}

Address Roots::stranded_slot(const Root& root) {
  const Graph& graph = holders_of(root).front()->graph;
  const Residents& residents = mirror_.residents();
  Translator to_device(residents.map(), Translator::To::kDevice);
  Address stranded = 0;
  (graph.blocks - residents.without_borrowed(graph.blocks)).for_each(kEverywhere, [&](Range block) {
    if (!is_shared(block.start, to_device(block.start))) return;
    graph.slots.for_each(block, [&](Address slot) {
      if (stranded == 0 && to_device(read_slot(slot)) != read_slot(slot)) stranded = slot;
    });
  });
  return stranded;
}

void Roots::forget(std::vector<Range> gone, const Resolver& resolver, Range in_use) {
  const auto is_mapped = [&](Range block) { return counts().holds(block); };
  for (const Range block : stack_.take_ended(resolver, in_use, is_mapped)) gone.push_back(block);
  if (gone.empty()) return;
  normalise(gone);

  std::vector<Range> on_device;
  for (const Piece& piece : mirror_.residents().pieces(gone)) {
    on_device.push_back({piece.device, piece.device_end() + 1});
  }
  note_crossings();
  std::vector<Graph> freed_parts{{.blocks = holds_.take_within(gone)}};
  for (auto& [address, mapping] : mappings_) {
    Graph part = mapping.graph.extract(gone);
    if (part.blocks.empty() && (!mapping.may_link_to_others || on_device.empty())) continue;
    freed_parts.push_back(std::move(part));
    std::ranges::copy(on_device, std::back_inserter(mapping.freed_on_device));
    normalise(mapping.freed_on_device);
    may_have_stale_links_ = true;
    mapping.has_lost_root |= any_contains(gone, mapping.root.target.block.extent.start);
    has_rootless_ |= mapping.has_lost_root;
  }
  mirror_.release_freed(freed_parts, gone);
}

void Roots::release_rootless() {
  if (!has_rootless_) return;
  const auto has_lost_root = [](const auto& entry) { return entry.second.has_lost_root; };
  for (auto entry = mappings_.begin();
       (entry = std::find_if(entry, mappings_.end(), has_lost_root)) != mappings_.end();) {
    const Graph graph = std::move(mappings_.extract(entry++).mapped().graph);
    mirror_.release_root(graph, false);
  }
  has_rootless_ = false;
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

// Readies what a walk has found for the device.
Graph Roots::admitted(const Context& context, Graph graph) {
  if (context.is_strict) require_all_followed(graph);
  const BlockSet unsure = graph.unsure();
  graph = without_clashes(std::move(graph), unsure, counts());
  for (BlockSet* blocks : {&graph.blocks, &graph.unsent, &graph.unreturned, &graph.suspect,
                           &graph.guessed, &graph.far_neighbours, &graph.in_sections}) {
    counts().reconcile(blocks->fixed);
  }
  if (const AddressSet more = may_be_held_in_passing(graph); !more.empty())
    tangled_ = tangled_ | more;
  ceded_ = ceded_ - counts().unheld(ceded_);
  stack_.add(graph.blocks.fixed, context.resolver);
  return graph;
}

// Spares most calls a look at every other root.
bool Roots::meets_others(const Graph& graph) const {
  const BlockSet tangled = graph.blocks.starting_at(tangled_);
  return counts().unheld(tangled) != tangled;
}

// The graph has been walked from a root, and is about to be held.
void Roots::agree_on_structs(Graph& graph, const Mapping* replaced) {
  if (!meets_others(graph)) return;
  for (auto& [address, other] : mappings_) {
    if (&other == replaced) continue;
    learn_structs(graph, other.graph);
    mirror_.cut_anew(other.graph, learn_structs(other.graph, graph));
  }
}

void Roots::note_ceded(const Graph& graph, const Mapping& owner) {
  if (!meets_others(graph)) return;
  for (const auto& [address, other] : mappings_) {
    if (&other == &owner) continue;
    ceded_ = ceded_ | ceded_to(graph, other.graph, other.is_blank) |
             ceded_to(other.graph, graph, owner.is_blank);
  }
}

// Once no root is sure of a block, any further change on the device shows that a guess was right.
void Roots::take_back_ceded(const Graph& departed) {
  BlockSet orphans = ceded_ & departed.blocks;
  orphans = orphans - counts().unheld(orphans) - holds_.blocks();
  if (orphans.empty()) return;
  for (const auto& [address, other] : mappings_) {
    orphans = orphans - ((orphans & other.graph.blocks) - other.graph.unsure());
  }
  mirror_.take_as_sent(orphans);
  ceded_ = ceded_ - orphans;
}

// The device may still link to a freed block. That must be known before its address is used again,
// or anything comes back, except in a graph whose links are all about to be sent.
void Roots::settle_stale_links(const Mapping* except) {
  if (!may_have_stale_links_) return;
  for (auto& [address, mapping] : mappings_) {
    if (&mapping == except || mapping.freed_on_device.empty()) continue;
    unfollow(mirror_.links_into(mapping.graph, mapping.freed_on_device), mapping.graph.blocks);
    mapping.freed_on_device.clear();
  }
  may_have_stale_links_ = except && !except->freed_on_device.empty();
}

// Any root may hold the struct, or come to hold it, without knowing of the block that has gone. So
// the device gets the host's pointer, as for any that is not followed.
void Roots::unfollow(const AddressSet& slots, const BlockSet& holders) {
  if (slots.empty()) return;
  for (auto& [address, mapping] : mappings_) mirror_.unfollow(mapping.graph, slots);
  mirror_.update(Fields(slots), holders);
}

BlockSet Roots::held_in_passing(const Mapping& mapping) const {
  BlockSet blocks;
  const BlockSet common = mapping.graph.blocks - counts().held_once(mapping.graph.blocks);
  const bool has_root = common.has(mapping.root.target.block.extent.start);
  if (common.empty() || (!has_root && common.starting_at(tangled_).empty())) return blocks;
  for (const auto& [address, other] : mappings_) {
    if (&other == &mapping) continue;
    blocks = blocks | ferry::held_in_passing(mapping.root, mapping.graph, other.root, other.graph);
    if (blocks == mapping.graph.blocks) break;
  }
  return blocks;
}

// And by no other root. A directive may hold a small section, and may never bring it back.
BlockSet Roots::held_by_directives_too(const Mapping& mapping) const {
  BlockSet blocks = holds_.blocks() & mapping.graph.blocks;
  for (auto other = mappings_.begin(); other != mappings_.end() && !blocks.empty(); ++other) {
    if (&other->second != &mapping) blocks = blocks - other->second.graph.blocks;
  }
  return blocks;
}

std::vector<const Views*> Roots::sharers_of(Range block) const {
  std::vector<const Views*> sharers;
  for (const auto& [address, mapping] : mappings_) {
    const Views& views = mapping.graph.views;
    if (views.shared.contains(block.start)) sharers.push_back(&views);
  }
  return sharers;
}

void Roots::note_crossings() {
  if (crossings_.empty() && device_.sees_directives()) return;
  has_crossings_ = true;
  std::vector<const BlockSet*> graphs;
  for (const auto& [address, mapping] : mappings_) graphs.push_back(&mapping.graph.blocks);
  const std::vector<bool> has_met = crossings_.take(graphs);
  auto each = has_met.begin();
  for (auto& [address, mapping] : mappings_) {
    mapping.may_link_to_others |= *each++ || !device_.sees_directives();
  }
}

// A kernel may have linked one graph to a block that only another holds. That block must not leave.
void Roots::adopt_linked_graphs() {
  note_crossings();
  if (!std::exchange(has_crossings_, false)) return;
  for (auto& [address, mapping] : mappings_) {
    if (mapping.may_link_to_others) adopt_linked_graphs(mapping);
    mapping.may_link_to_others = false;
  }
}

void Roots::adopt_linked_graphs(Mapping& mapping) {
  settle_stale_links();
  device_.wait_for_all_queues();
  std::vector<Address> targets = mirror_.targets_outside(mapping.graph);
  for (auto& [address, other] : mappings_) {
    const auto is_others = [&](Address target) { return !other.graph.blocks.find(target).empty(); };
    if (&other == &mapping || std::erase_if(targets, is_others) == 0) continue;
    Graph part = other.graph;
    part.guessed = part.blocks;
    tangled_ = tangled_ | may_be_held_in_passing(part);
    Graph grown = mapping.graph.with(part);
    mirror_.hold(grown);
    mirror_.release(std::exchange(mapping.graph, std::move(grown)), false);
  }
}

bool Roots::is_bystander(Range section) const {
  const Range block = counts().find(section.start);
  bool is_held = false;
  for (const auto& [address, mapping] : mappings_) {
    if (!mapping.graph.blocks.has(block.start)) continue;
    if (!ferry::is_bystander(mapping.graph, block, section)) return false;
    is_held = true;
  }
  return is_held;
}

Graph& Roots::graph_holding(Address address, Graph& otherwise) {
  for (auto& [root, mapping] : mappings_) {
    if (!mapping.graph.blocks.find(address).empty()) return mapping.graph;
  }
  return otherwise;
}

void Roots::copy(Range section, bool is_to_device) {
  settle_stale_links();
  device_.wait_for_all_queues();
  Graph none;
  const Fields fields({&section, 1});
  if (is_to_device) return mirror_.update(fields, counts().set_of(counts().find(section.start)));
  mirror_.receive(graph_holding(section.start, none), fields, HostValues::Naming::kAgainstPolicy);
}

void Roots::move_changes(Range section, bool is_to_device) {
  settle_stale_links();
  device_.wait_for_all_queues();
  Graph none;
  Graph& graph = graph_holding(section.start, none);
  const Range block = counts().find(section.start);
  section = intersection(section, block);
  if (is_to_device) return mirror_.refresh_section(graph, block, section);
  mirror_.receive(graph, counts().set_of(block), {.window = section, .starts_afresh = true});
}

// A kernel may have swapped a member that comes back with one that does not. So the links come first,
// and then say which blocks follow.
void Roots::receive_by_policy(const Resolver& resolver, Mapping& mapping, BlockSet blocks,
                              const Mirror::Terms& terms) {
  Graph& graph = mapping.graph;
  if (!ceded_.empty()) blocks = blocks - (ceded_ & graph.unsure());
  if (graph.unreturned.empty()) return mirror_.receive(graph, blocks, terms);
  const BlockSet tables = (blocks - graph.unreturned).starting_at(graph.tables);
  mirror_.receive(graph, tables, terms);
  BlockSet unreturned;
  try {
    const Graph now = admitted({resolver}, walk(resolver, mapping.root.target));
    unreturned = now.unreturned | (graph.unreturned - now.blocks);
  } catch (const Error&) {
    // The program has begun to take the graph apart, and the old policies are all that is known.
    unreturned = graph.unreturned;
  }
  mirror_.receive(graph, blocks - tables - unreturned, terms);
}

}  // namespace ferry
