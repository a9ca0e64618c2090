// Says what each call should do to a small graph, with sets and counts and no addresses.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace ferry::test {

// Block i is node i, and block i + nodes is that node's data.
class Model {
 public:
  static constexpr int kNoLink = -1;

  struct Contents {
    long value = 0;
    std::array<int, 2> link{kNoLink, kNoLink};

    bool operator==(const Contents&) const = default;
  };

  struct Block {
    Contents host;
    std::optional<Contents> device;
    bool has_changed = false;  // the device's value, since it was sent
    bool is_mapped_by_program = false;

    void send() {
      device = host;
      has_changed = false;
    }
    // No kernel here changes a link, so none comes back.
    void bring_back() {
      if (has_changed) host.value = device->value;
    }
  };

  explicit Model(int nodes) : blocks(2 * nodes), nodes_(nodes) {}

  int data_of(int node) const { return node + nodes_; }
  std::vector<int> roots() const;
  bool is_mapped(int root) const { return roots_.contains(root); }
  // Whether every root holds just what it reaches, through the same links on both sides.
  bool are_links_current() const;

  void copyin(int root);
  void release(int root, bool bring_back);
  // As libferry does when it lets go of any root. Roots take their turns in the order of addresses.
  void adopt_linked_graphs();
  void update_device(int root);
  void update_host(int root);
  bool agrees(int root) const;

  void map_by_program(int block);
  void unmap_by_program(int block);
  // The block is freed, and a new one takes its number.
  void renew(int block);

  std::vector<Block> blocks;

 private:
  struct Root {
    int copyins = 0;
    std::set<int> held;
  };

  void hold(int root);
  std::set<int> reachable(int root) const;
  bool is_held(int block) const;
  void drop_unheld();

  int nodes_;
  std::map<int, Root> roots_;
};

}  // namespace ferry::test
