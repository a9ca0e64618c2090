#include "random_graph.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace ferry::test {
namespace {

std::string name(const Node* node) {
  return node ? std::to_string(node->index) : "null";
}

template <typename Number>
void spoil_or_advance(Number* numbers, Number* twins, size_t count) {
  const bool has_changed = !std::equal(numbers, numbers + count, twins);
  for (size_t i = 0; i < count; ++i) numbers[i] = has_changed ? -1 : ++twins[i];
}

// With a pointer into its midst, an array might as well be two. Then only what has changed is sure to
// come back. Besides the cursor, a guess may have led to such a pointer.
void write_values(Node& node, Node& twin, bool may_have_guesses) {
  long* values = node.values.get();
  const bool is_whole =
      !may_have_guesses && (node.cursor == values || node.cursor == values + node.length);
  if (is_whole || std::equal(values, values + node.length, twin.values.get()))
    return spoil_or_advance(values, twin.values.get(), node.length);
  for (size_t i = 0; i < node.length; ++i) {
    if (values[i] != twin.values[i]) values[i] = -1;
  }
}

}  // namespace

RandomGraph::RandomGraph(unsigned seed, size_t nodes)
    : random_(seed), has_spare_items_(seed % 2 == 0) {
  for (size_t i = 0; i < nodes; ++i) add_node();
  for (const auto& node : nodes_) relink(*node);
}

void RandomGraph::edit() {
  for (size_t edits = random_() % 8; edits > 0; --edits) {
    Node& node = *any_node();
    node.payload += 1000;
    switch (random_() % 5) {
      case 0:
        add_node();
        node.link[0] = nodes_.back().get();
        break;
      case 1:
        refill(node);
        break;
      case 2:
        relink(node);
        break;
      case 3:
        unrelated_.resize(random_() % (unrelated_.size() + 1));
        break;
      default:
        break;
    }
  }
}

void RandomGraph::write_on_host(RandomGraph& twin) {
  for (const auto& node : nodes_) {
    Node& other = *twin.nodes_[node->index];
    spoil_or_advance(&node->payload, &other.payload, 1);
    write_values(*node, other, !has_spare_items_);
    for (size_t i = 0; i < node->items.size(); ++i) {
      spoil_or_advance(&node->items[i].count, &other.items[i].count, 1);
    }
  }
}

std::set<size_t> RandomGraph::reachable() const {
  std::set<size_t> found;
  std::vector<const Node*> waiting{nodes_[0].get()};
  while (!waiting.empty()) {
    const Node* node = waiting.back();
    waiting.pop_back();
    if (!node || !found.insert(node->index).second) continue;
    waiting.insert(waiting.end(), std::begin(node->link), std::end(node->link));
    if (node->chosen) waiting.push_back(node->chosen->owner);
  }
  return found;
}

std::vector<std::string> RandomGraph::describe() const {
  std::vector<std::string> lines;
  for (const auto& node : nodes_) {
    std::ostringstream line;
    line << node->payload << ' ' << node->garbage << ' ' << node->cursor - node->values.get();
    for (const Node* link : node->link) line << ' ' << name(link);
    for (size_t i = 0; i < node->length; ++i) line << ' ' << node->values[i];
    for (const Item& item : node->items) line << ' ' << item.count << '@' << name(item.owner);
    if (const Item* item = node->chosen) {
      line << " chose " << name(item->owner) << '[' << item - item->owner->items.data() << ']';
    }
    lines.push_back(line.str());
  }
  return lines;
}

Node* RandomGraph::any_node() {
  return nodes_[random_() % nodes_.size()].get();
}

void RandomGraph::add_node() {
  Node& node = *nodes_.emplace_back(std::make_unique<Node>());
  node.index = nodes_.size() - 1;
  if (has_spare_items_) node.items.resize(5);
  node.items.assign(random_() % 4, Item{1, &node});
  node.garbage = reinterpret_cast<long*>(uintptr_t{random_() % 2} * (random_() | 1ULL << 60));
  refill(node);
  if (random_() % 3 == 0) unrelated_.emplace_back(1 + random_() % 700);
}

void RandomGraph::refill(Node& node) {
  node.length = 1 + random_() % (random_() % 50 == 0 ? 5000 : 20);
  node.values = std::make_unique<long[]>(node.length);
  node.cursor = node.values.get() + random_() % (node.length + 1);
}

void RandomGraph::relink(Node& node) {
  for (Node*& link : node.link) link = random_() % 3 == 0 ? nullptr : any_node();
  std::vector<Item>& items = any_node()->items;
  node.chosen = items.empty() ? nullptr : &items[random_() % items.size()];
}

void wander(Node* root, uint32_t seed, size_t steps) {
  Node* node = root;
  for (size_t step = 0; step < steps; ++step) {
    seed = seed * 1664525 + 1013904223;
    const uint32_t roll = seed >> 8;
    node->payload += roll % 7;
    node->values[roll % node->length] += node->payload;
    if (node->cursor > node->values.get()) ++node->cursor[-1];
    node->cursor = node->values.get() + roll % (node->length + 1);
    for (Item& item : node->items) ++item.count;
    if (node->chosen) node->chosen->count += 2;

    Node* next = node->link[roll % 3];
    if (next && roll % 11 == 0) std::swap(next->link[0], node->link[1]);
    if (next && roll % 13 == 0) next->chosen = node->chosen;
    if (!next && node->chosen) next = node->chosen->owner;
    node = next ? next : root;
  }
}

}  // namespace ferry::test
