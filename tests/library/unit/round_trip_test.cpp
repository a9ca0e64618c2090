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

void expect_present(const RandomGraph& graph, const std::set<size_t>& indices) {
  for (const auto& node : graph.nodes()) {
    const bool is_expected = indices.contains(node->index);
    ASSERT_EQ(acc_is_present(node.get(), sizeof(Node)) != 0, is_expected);
    ASSERT_EQ(acc_is_present(node->values.get(), node->length * sizeof(long)) != 0, is_expected);
  }
}

void check_round_trips(unsigned seed, size_t nodes) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  RandomGraph graph(seed, nodes);
  RandomGraph twin(seed, nodes);
  ferry_copyin(graph.root());

  constexpr unsigned kRounds = 4;
  for (unsigned round = 1; round <= kRounds; ++round) {
    const std::set<size_t> sent = twin.reachable();
    expect_present(graph, sent);
    graph.spoil(sent);
    wander_on_device(graph.root(), seed + round, 3 * nodes);
    wander(twin.root(), seed + round, 3 * nodes);
    if (round == kRounds) break;

    ferry_update_host(graph.root());
    ASSERT_EQ(graph.describe(), twin.describe());
    // The second update of each pair may find its links unchanged.
    for (int update = 0; update < 2; ++update) {
      graph.edit();
      twin.edit();
      ferry_update_device(graph.root());
    }
  }
  ferry_copyout(graph.root());
  ASSERT_EQ(graph.describe(), twin.describe());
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
