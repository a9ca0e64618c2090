// The roots that are mapped on one device, and what each of libferry's calls does to them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "graph/graph.h"
#include "graph/resolver.h"
#include "transfer/mirror.h"

namespace ferry {

class Roots {
 public:
  explicit Roots(Device& device) : mirror_(device) {}

  void copyin(const Resolver& resolver, const Root& root);
  // The type may be null. It only tells apart roots at one address: a struct and its first member.
  void release(Address root, const Type* type, bool bring_back);

  // `members` is null for the whole graph. The root may also lie within another root's graph.
  void update_device(const Resolver& resolver, const Root& root, const char* members);
  void update_host(const Resolver& resolver, const Root& root, const char* members);

  // Lets go of mapped blocks that the program has freed. The ranges are sorted and disjoint.
  void forget(std::span<const Range> freed);

 private:
  struct Mapping {
    Root root;
    Graph graph;
    size_t copyins = 1;
    std::vector<Range> freed_on_device;  // where its links may lead, until they are settled
  };
  using Mappings = std::multimap<Address, Mapping>;

  Mappings::iterator find(Address root, const Type* type);
  std::vector<Mapping*> holders_of(const Root& root);
  std::optional<std::vector<Objects>> named_part(const Resolver& resolver, const Root& root,
                                                 const char* members, const Mapping& holder) const;
  Graph reconciled(Graph graph) const;
  void replace(const Resolver& resolver, Mapping& mapping, Graph graph, const BlockSet& outdated);
  void update_whole(const Resolver& resolver, const Root& root, Mapping& mapping);
  void settle_stale_links(const Mapping* except = nullptr);
  void share_changes(const Resolver& resolver, const Mapping& changed);
  void receive(Mapping& holder, const BlockSet& blocks, const Fields& fields);

  const BlockCounts& counts() const { return mirror_.residents().counts(); }

  Mirror mirror_;
  Mappings mappings_;
  bool may_have_stale_links_ = false;
};

}  // namespace ferry
