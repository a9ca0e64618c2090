// Random typed graphs. Two that are made from one seed are twins: alike in all but their addresses.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace ferry::test {

struct Node;

struct Item {
  int count = 0;
  Node* owner = nullptr;
};

struct Node {
  size_t index = 0;
  long payload = 0;
  Node* link[3] = {};
  size_t length = 0;
  std::unique_ptr<long[]> values;
  long* cursor = nullptr;  // into the values, or one past them
  std::vector<Item> items;
  Item* chosen = nullptr;  // in any node's items
  long* garbage = nullptr;
};

class RandomGraph {
 public:
  RandomGraph(unsigned seed, size_t nodes);

  Node* root() { return nodes_[0].get(); }
  const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }

  // Adds nodes, moves links, and frees and allocates blocks, as a host does between kernels.
  void edit();
  // The twin has been through what only the device has done to this graph. The numbers that this
  // changed are spoilt here, so that only a copy back can make them right. The others get new values
  // in both graphs, which a copy back must leave alone.
  void write_on_host(RandomGraph& twin);

  // The indices of the nodes that these lead to.
  std::set<size_t> reachable(const std::set<size_t>& starts = {0}) const;
  // All values and links, without the addresses.
  std::vector<std::string> describe() const;

 private:
  Node* any_node();
  void add_node();
  void refill(Node& node);
  void relink(Node& node);

  std::mt19937 random_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<std::vector<char>> unrelated_;
};

// Wanders from the root, changing values and links. It runs on either side.
#pragma acc routine seq
void wander(Node* root, uint32_t seed, size_t steps);

}  // namespace ferry::test
