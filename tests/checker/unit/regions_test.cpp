// Whatever the symbolic algebra claims must hold for the plain sets of bytes.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "checker/analysis/algebra/region.h"

namespace ferry::analysis {
namespace {

using Bytes = std::set<std::int64_t>;

class Regions : public testing::Test {
 protected:
  std::int64_t pick(std::int64_t lowest, std::int64_t highest) {
    return std::uniform_int_distribution(lowest, highest)(random);
  }

  Polynomial size() { return Polynomial::symbol(symbols.add({.is_size = true})); }

  Polynomial counter(const Polynomial& passes) {
    return Polynomial::symbol(symbols.add({.kind = Symbol::Kind::kCounter,
                                           .lowest = 0,
                                           .highest = passes - 1,
                                           .loop = ++loops,
                                           .takes_all_values = true}));
  }

  Region swept(const Region& once, const std::vector<Fact>& facts = {}) {
    return sweep(once, [&](SymbolId id) { return symbols[id].loop != 0; }, facts, symbols);
  }

  // An access in two nested loops, with the bytes that it really touches.
  std::pair<Region, Bytes> random_access() {
    const std::int64_t start = pick(40, 80);
    const std::int64_t width = pick(1, 4);
    const std::int64_t outer_stride = pick(-8, 16);
    const std::int64_t inner_stride = pick(-4, 6);
    const std::int64_t outer_passes = pick(1, 4);
    const std::int64_t inner_passes = pick(1, 4);
    Bytes bytes;
    for (std::int64_t outer = 0; outer < outer_passes; ++outer) {
      for (std::int64_t inner = 0; inner < inner_passes * width; ++inner) {
        bytes.insert(start + outer * outer_stride + inner / width * inner_stride + inner % width);
      }
    }
    const Polynomial row = counter(outer_passes) * outer_stride;
    return {swept({start + row + counter(inner_passes) * inner_stride, width}), bytes};
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must be repeatable
  std::mt19937 random{7};
  Symbols symbols;
  Prover prover{symbols};
  LoopId loops = 0;
};

TEST_F(Regions, LocateAgreesWithTheBytes) {
  int decided = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const auto [region, bytes] = random_access();
    ASSERT_EQ(region.start, *bytes.begin());
    ASSERT_EQ(region.end(), *bytes.rbegin() + 1);
    for (std::int64_t offset = 0; offset < 160; ++offset) {
      const std::optional<bool> inside = locate(offset, region, prover);
      decided += inside ? 1 : 0;
      ASSERT_EQ(inside.value_or(bytes.contains(offset)), bytes.contains(offset)) << trial;
    }
  }
  EXPECT_GT(decided, 500 * 150);
}

TEST_F(Regions, RelationsAgreeWithTheBytes) {
  int claims = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const auto [left, left_bytes] = random_access();
    const auto [right, right_bytes] = random_access();
    const auto [hole, hole_bytes] = random_access();
    Bytes common;
    std::ranges::set_intersection(left_bytes, right_bytes, std::inserter(common, common.end()));
    const bool disjoint = are_disjoint(left, right, prover);
    const bool covered = covers(left, right, prover);
    const bool shared = share_a_byte(left, right, {hole}, prover);
    ASSERT_TRUE(!disjoint || common.empty()) << trial;
    ASSERT_TRUE(!covered || common == right_bytes) << trial;
    ASSERT_TRUE(!shared || !std::ranges::includes(hole_bytes, common)) << trial;
    claims += disjoint || covered || shared ? 1 : 0;
  }
  EXPECT_GT(claims, 3500);
}

TEST_F(Regions, AFlattenedIndexIsOneRun) {
  const Polynomial rows = size();
  const Polynomial columns = size();
  const Polynomial row = counter(rows - 1);
  const Region region = swept({((row + 1) * columns + counter(columns)) * 8, 8});
  EXPECT_EQ(region, (Region{columns * 8, (rows - 1) * columns * 8}));
  EXPECT_TRUE(covers({0, rows * columns * 8}, region, prover));
  EXPECT_EQ(locate(region.end() - 1, {0, rows * 8}, prover), false);
}

TEST_F(Regions, AConditionNarrowsTheCounter) {
  const Polynomial count = size();
  const Polynomial index = counter(count);
  EXPECT_EQ(swept({index - 1, 1}, {{index - 1, Fact::Relation::kNatural}}), (Region{0, count - 1}));
}

TEST_F(Regions, UnrelatedSizesAreNotCompared) {
  const Polynomial first = size();
  const Polynomial second = size();
  EXPECT_FALSE(prover.at_most(first, second));
  EXPECT_FALSE(prover.at_most(second, first));
  EXPECT_FALSE(prover.less(100, first));
}

}  // namespace
}  // namespace ferry::analysis
