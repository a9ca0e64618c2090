// A graph is sent, changed on the device and brought back. Its twin gets the same changes on the
// host, and the two must then be alike. This needs a device with memory of its own.
#include <ferry.h>
#include <gtest/gtest.h>

#include "random_graph.h"

namespace ferry::test {
namespace {

void wander_on_device(Node* root, uint32_t seed, size_t steps) {
#pragma acc serial present(root[0 : 1])
  wander(root, seed, steps);
}

// A cursor near the end of one block may be meant for the next, so that may be present too. The block
// after a chosen item is even searched for links, which may lead anywhere.
void expect_present(const RandomGraph& graph, const std::set<size_t>& indices) {
  constexpr size_t kFarthestBefore = 256;
  std::set<uintptr_t> cursors;
  for (const size_t index : indices) {
    cursors.insert(reinterpret_cast<uintptr_t>(graph.nodes()[index]->cursor));
  }
  const bool is_exact = graph.has_spare_items() || indices.empty();
  const auto is_right = [&](const Node& node, void* block, size_t bytes) {
    const bool is_present = acc_is_present(block, bytes) != 0;
    if (indices.contains(node.index)) return is_present;
    const auto start = reinterpret_cast<uintptr_t>(block);
    return !is_present || !is_exact ||
           cursors.lower_bound(start - kFarthestBefore) != cursors.upper_bound(start);
  };
  for (const auto& node : graph.nodes()) {
    ASSERT_TRUE(is_right(*node, node.get(), sizeof(Node)))
        << "node " << node->index << (indices.contains(node->index) ? " is absent" : " is present");
    ASSERT_TRUE(is_right(*node, node->values.get(), node->length * sizeof(long)))
        << "node " << node->index;
  }
}

void expect_alike(const RandomGraph& graph, const RandomGraph& twin) {
  const std::vector<std::string> lines = graph.describe();
  const std::vector<std::string> expected = twin.describe();
  for (size_t i = 0; i < lines.size(); ++i) ASSERT_EQ(lines[i], expected[i]) << "node " << i;
}

void check_round_trips(unsigned seed, size_t nodes) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  RandomGraph graph(seed, nodes);
  RandomGraph twin(seed, nodes);
  ferry_copyin(graph.root());

  constexpr unsigned kRounds = 4;
  for (unsigned round = 1; round <= kRounds; ++round) {
    expect_present(graph, twin.reachable());
    wander_on_device(graph.root(), seed + round, 3 * nodes);
    wander(twin.root(), seed + round, 3 * nodes);
    graph.write_on_host(twin);
    if (round == kRounds) break;

    ferry_update_host(graph.root());
    ASSERT_NO_FATAL_FAILURE(expect_alike(graph, twin));
    // The second update of each pair may find its links unchanged.
    for (int update = 0; update < 2; ++update) {
      graph.edit();
      twin.edit();
      ferry_update_device(graph.root());
    }
  }
  ferry_copyout(graph.root());
  ASSERT_NO_FATAL_FAILURE(expect_alike(graph, twin));
  expect_present(graph, {});
}

TEST(RoundTrip, SmallGraphs) {
  ASSERT_NE(acc_get_device_type(), acc_device_host);
  const size_t free_before = acc_get_property(0, acc_get_device_type(), acc_property_free_memory);
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed)
    check_round_trips(seed, 1 + seed % 40);
  EXPECT_EQ(acc_get_property(0, acc_get_device_type(), acc_property_free_memory), free_before);
}

TEST(RoundTrip, GraphsLargeEnoughForThreads) {
  ASSERT_NE(acc_get_device_type(), acc_device_host);
  for (unsigned seed = 0; seed < 2 && !HasFailure(); ++seed) check_round_trips(seed, 15000);
}

}  // namespace
}  // namespace ferry::test
