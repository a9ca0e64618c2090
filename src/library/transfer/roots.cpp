#include "transfer/roots.h"

#include <utility>

#include "graph/doubts.h"
#include "graph/walk.h"
#include "support/error.h"
#include "transfer/differences.h"
#include "transfer/host_values.h"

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
  const BlockSet unsent_by_policy = graph.unsent;
  if (contents == Contents::kLeftOut) graph.unsent = graph.blocks;
  mirror_.hold(graph);
  graph.unsent = unsent_by_policy;
  try {
    mapping.suspects.note(mirror_.mover(), graph.suspect);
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
  if (bring_back) {
    settle_stale_links();
    const BlockSet leaving = counts().held_once(mapping.graph.blocks);
    receive_by_policy(resolver, mapping, mirror_.residents().without_borrowed(leaving));
  }
  const Graph graph = std::move(mappings_.extract(entry).mapped().graph);
  mirror_.release_root(graph, bring_back);
}

Comparison Roots::compare(const Root& root) {
  const Graph& graph = holders_of(root).front()->graph;
  settle_stale_links();
  Comparison comparison{.mapped = graph.blocks};
  const BlockSet meant_to_match = graph.blocks - (graph.unsent & graph.unreturned);
  comparison.differing = find_differences(mirror_.mover(), meant_to_match, graph);
  return comparison;
}

void Roots::forget(std::vector<Range> gone, const Resolver& resolver, Address in_use) {
  const auto is_mapped = [&](Range block) { return counts().holds(block); };
  for (const Range block : stack_.take_ended(resolver, in_use, is_mapped)) gone.push_back(block);
  if (gone.empty()) return;
  normalise(gone);

  std::vector<Range> on_device;
  for (const Piece& piece : mirror_.residents().pieces(gone)) {
    on_device.push_back({piece.device, piece.device_end() + 1});
  }
  std::vector<Graph> freed_parts;
  std::vector<Graph> rootless;
  for (auto entry = mappings_.begin(); entry != mappings_.end();) {
    Mapping& mapping = entry->second;
    if (Graph part = mapping.graph.extract(gone); !part.blocks.empty()) {
      freed_parts.push_back(std::move(part));
      mapping.freed_on_device.insert(mapping.freed_on_device.end(), on_device.begin(),
                                     on_device.end());
      normalise(mapping.freed_on_device);
      may_have_stale_links_ = true;
    }
    const bool has_lost_root = any_contains(gone, mapping.root.target.block.extent.start);
    if (has_lost_root) rootless.push_back(std::move(mapping.graph));
    entry = has_lost_root ? mappings_.erase(entry) : std::next(entry);
  }
  mirror_.release_freed(freed_parts, gone, rootless);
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
  for (BlockSet* blocks :
       {&graph.blocks, &graph.unsent, &graph.unreturned, &graph.suspect, &graph.in_sections}) {
    counts().reconcile(blocks->fixed);
  }
  stack_.add(graph.blocks.fixed, context.resolver);
  return graph;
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

// A kernel may have swapped a member that comes back with one that does not. So the links come first,
// and then say which blocks follow.
void Roots::receive_by_policy(const Resolver& resolver, Mapping& mapping, const BlockSet& blocks) {
  const Graph& graph = mapping.graph;
  if (graph.unreturned.empty()) return receive_blocks(mapping, blocks, true);
  const BlockSet tables = (blocks - graph.unreturned).starting_at(graph.tables);
  receive_blocks(mapping, tables, true);
  BlockSet unreturned;
  try {
    const Graph now = admitted({resolver}, walk(resolver, mapping.root.target));
    unreturned = now.unreturned | (graph.unreturned - now.blocks);
  } catch (const Error&) {
    // The program has begun to take the graph apart, and the old policies are all that is known.
    unreturned = graph.unreturned;
  }
  receive_blocks(mapping, blocks - tables - unreturned, true);
}

void Roots::receive_blocks(Mapping& holder, const BlockSet& blocks, bool is_whole) {
  mirror_.require_whole(holder.graph.blocks);
  const Mover& mover = mirror_.mover();
  const BlockSet wanted = blocks - holder.suspects.unchanged(mover, holder.graph.suspect & blocks);
  const bool is_guard_cheap = is_whole || !holder.graph.has_host_values();
  const std::vector<Range> ranges = is_guard_cheap ? std::vector{kEverywhere} : wanted.ranges({});
  const HostValues guard(holder.graph, ranges, true, mirror_.residents().map());
  mover.receive(wanted);
}

}  // namespace ferry
