#include "model.h"

#include <algorithm>

namespace ferry::test {

std::vector<int> Model::roots() const {
  std::vector<int> all;
  all.reserve(roots_.size());
  for (const auto& [node, root] : roots_) all.push_back(node);
  return all;
}

bool Model::are_links_current() const {
  const auto has_same_links = [&](int block) {
    return blocks[block].host.link == blocks[block].device->link;
  };
  return std::ranges::all_of(roots_, [&](const auto& entry) {
    const std::set<int>& held = entry.second.held;
    return held == reachable(entry.first) && std::ranges::all_of(held, has_same_links);
  });
}

void Model::copyin(int root) {
  if (roots_[root].copyins++ > 0) return;
  hold(root);
}

void Model::hold(int root) {
  const std::set<int> reached = reachable(root);
  for (const int number : reached) {
    Block& block = blocks[number];
    if (!block.device) block.send();
    // libferry has not seen what the program's directive sent.
    if (!is_held(number)) block.has_changed = block.device != block.host;
  }
  roots_.at(root).held = reached;
}

void Model::release(int root, bool bring_back) {
  if (--roots_.at(root).copyins > 0) return;
  adopt_linked_graphs();
  const std::set<int> held = roots_.extract(root).mapped().held;
  for (const int number : held) {
    Block& block = blocks[number];
    if (bring_back && !is_held(number) && !block.is_mapped_by_program) block.bring_back();
  }
  drop_unheld();
  // A link that would dangle on the device becomes the host's.
  for (const int number : held) {
    Block& block = blocks[number];
    for (size_t i = 0; block.device && i < block.host.link.size(); ++i) {
      const int target = block.device->link[i];
      if (target != kNoLink && !blocks[target].device) block.device->link[i] = block.host.link[i];
    }
  }
}

// A root whose links lead, on the device, to another's blocks comes to hold all that the other does.
void Model::adopt_linked_graphs() {
  for (auto& [node, root] : roots_) {
    std::set<int> targets;
    for (const int block : root.held) {
      for (const int target : blocks[block].device->link) {
        if (!root.held.contains(target)) targets.insert(target);
      }
    }
    for (const auto& [other_node, other] : roots_) {
      const auto is_others = [&](int target) { return other.held.contains(target); };
      if (other_node != node && std::erase_if(targets, is_others) > 0)
        root.held.insert(other.held.begin(), other.held.end());
    }
  }
}

void Model::update_device(int root) {
  roots_.at(root).held = reachable(root);
  for (const int block : roots_.at(root).held) blocks[block].send();
  drop_unheld();
}

void Model::update_host(int root) {
  for (const int block : roots_.at(root).held) blocks[block].bring_back();
}

bool Model::agrees(int root) const {
  return std::ranges::all_of(roots_.at(root).held,
                             [&](int block) { return blocks[block].device == blocks[block].host; });
}

void Model::map_by_program(int block) {
  blocks[block].send();
  blocks[block].is_mapped_by_program = true;
}

void Model::unmap_by_program(int block) {
  blocks[block].is_mapped_by_program = false;
  drop_unheld();
}

void Model::renew(int block) {
  blocks[block] = {};
  for (auto& [node, root] : roots_) root.held.erase(block);
}

std::set<int> Model::reachable(int root) const {
  std::set<int> found;
  for (std::vector<int> waiting{root}; !waiting.empty();) {
    const int node = waiting.back();
    waiting.pop_back();
    if (node == kNoLink || !found.insert(node).second) continue;
    found.insert(data_of(node));
    waiting.insert(waiting.end(), blocks[node].host.link.begin(), blocks[node].host.link.end());
  }
  return found;
}

bool Model::is_held(int block) const {
  return std::ranges::any_of(roots_,
                             [&](const auto& entry) { return entry.second.held.contains(block); });
}

void Model::drop_unheld() {
  for (int number = 0; number < 2 * nodes_; ++number) {
    if (!is_held(number) && !blocks[number].is_mapped_by_program) blocks[number].device.reset();
  }
}

}  // namespace ferry::test
