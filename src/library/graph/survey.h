// Goes through a graph breadth first, on one thread, and remembers the way. A walk keeps no such
// record, so this serves all that names members: messages, plans and comparisons.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "graph/resolver.h"
#include "graph/spelling.h"
#include "support/error.h"

namespace ferry {

class Survey {
 public:
  // A place with links, as seen from the root. It stands for all the elements of an array, and for
  // all the nodes of a list or tree.
  struct Route {
    std::string path;             // as in mesh->cell[].state
    size_t from;                  // the route to the objects that hold the link
    const Type* type;             // of the objects that it leads to; null if it has led to none
    std::set<const Type*> hulls;  // that have been found around those
  };
  static constexpr size_t kRootRoute = 0;

  // One link, and where it leads.
  struct Step {
    Address slot;
    const Link* link;
    std::optional<Target> target;
    size_t route;
    bool is_other = false;  // the pointer has had its step, and this is one of its target's others
  };

  enum class Next : uint8_t { kEnter, kPass, kStop };
  using Visit = std::function<Next(const Step&)>;

  Survey(Resolver resolver, const Root& root, std::string root_text);

  // A link that cannot be followed has no target. It is no error here. Nor has a word of unknown type
  // that was passed over.
  void run(const Visit& visit);

  const std::vector<Route>& routes() const { return routes_; }

  // These serve during a visit. They spell the step's slot, and a place among its target's objects.
  std::string path_of(const Step& step) const;
  std::string path_into(const Step& step, Address place) const;
  std::string path_into_root(Address place) const;

 private:
  // Objects that a pointer has led to.
  struct Node {
    Hop hop;
    size_t parent;
    size_t route;
  };

  void expand(const Objects& objects);
  void follow(Address slot, const Link& link);
  void follow_sections(Address member, const Link& link);
  void guess_in(Range bytes, const Type& type);
  void enter_others(Address slot, const Link& link, const Target& target);
  // Returns whether the target's objects became the last node.
  bool take_step(Address slot, const Link& link, const std::optional<Target>& target,
                 bool is_other = false);
  void add_node(const Step& step);
  size_t route_of(Address slot);
  static Hop hop_of(const Step& step);
  std::string spell(size_t node, Address place, std::vector<std::string> hops) const;

  Resolver resolver_;
  std::string root_text_;
  const Visit* visit_ = nullptr;
  bool is_stopped_ = false;

  std::deque<Node> nodes_;
  std::deque<size_t> waiting_;
  size_t current_ = 0;
  std::set<std::tuple<const Type*, Address, size_t>> seen_;

  std::vector<Route> routes_;
  std::map<std::string, size_t> routes_by_path_;
  std::map<std::tuple<size_t, const Type*, size_t>, size_t> routes_by_place_;
};

// Spells the way from the root to a culprit, as in mesh->cell[12].tri.
// Nothing if there is none.
std::optional<std::string> find_path(const Resolver& resolver, const Root& root,
                                     const std::string& root_text, Culprit goal);

}  // namespace ferry
