// Joins and widenings of random states with symbolic bounds, set against what they mean for numbers.
#include <gtest/gtest.h>

#include <random>

#include "checker/analysis/state.h"

namespace ferry::analysis {
namespace {

constexpr int kTrials = 2000;
constexpr std::int64_t kParts = 4;  // of an array, each of n bytes

class Domains : public testing::Test {
 protected:
  int pick(int lowest, int highest) {
    return std::uniform_int_distribution(lowest, highest)(random);
  }

  Region part(std::int64_t index) const { return {n * index, n}; }

  Mappings random_mappings() {
    Mappings mappings;
    for (std::int64_t index = 0; index < kParts; ++index) {
      const Mapping mapping{.region = part(index), .structured = pick(0, 1), .dynamic = pick(0, 2)};
      if (mapping.is_counted()) mappings.push_back(mapping);
    }
    return mappings;
  }

  Attachments random_attachments() {
    Attachments attachments;
    for (std::int64_t index = 0; index < kParts; ++index) {
      if (pick(0, 2) > 0)
        attachments.push_back(
            {.slots = part(index), .count = pick(1, 2), .is_sure = pick(0, 3) > 0});
    }
    return attachments;
  }

  // A path that has written some parts at time 10, and has sent the array before or after that.
  Marks random_marks() {
    Marks marks;
    marks.last_cleared.fill(pick(0, 1) * 20);
    for (std::int64_t index = 0; index < kParts; ++index) {
      if (pick(0, 1) == 0) continue;
      marks.push_back(
          {.kind = Mark::Kind::kHostNewer, .region = part(index), .site = {.time = 10}});
      if (pick(0, 2) == 0) marks.back().exceptions = {{n * index + pick(0, 1), 1}};
    }
    return marks;
  }

  // These look at one byte, for one value of n.
  bool holds(const Region& region, std::int64_t byte) const {
    const auto value = [&](const Polynomial& bound) {
      return bound.substitute(*n.as_symbol(), n_value).constant_term();
    };
    return value(region.start) <= byte && byte < value(region.end());
  }

  std::pair<int, int> counts(const Mappings& mappings, std::int64_t byte) const {
    for (const Mapping& mapping : mappings) {
      if (holds(mapping.region, byte)) return {mapping.structured, mapping.dynamic};
    }
    return {0, 0};
  }

  bool is_attached(const Attachments& attachments, std::int64_t byte, bool surely) const {
    return std::ranges::any_of(attachments, [&](const Attachment& attachment) {
      return holds(attachment.slots, byte) && (attachment.is_sure || !surely);
    });
  }

  bool is_stale(const Marks& marks, std::int64_t byte) const {
    const auto has_byte = [&](const Region& region) { return holds(region, byte); };
    return std::ranges::any_of(marks, [&](const Mark& mark) {
      return has_byte(mark.region) && std::ranges::none_of(mark.exceptions, has_byte);
    });
  }

  std::int64_t random_byte() {
    n_value = pick(2, 9);
    return pick(0, kParts * n_value - 1);
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must be repeatable
  std::mt19937 random{11};
  Symbols symbols;
  Prover prover{symbols};
  Polynomial n = Polynomial::symbol(symbols.add({.is_size = true}));
  int n_value = 2;
};

TEST_F(Domains, JoinedMappingsHaveTheLowerCounts) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Mappings left = random_mappings();
    const Mappings right = random_mappings();
    Mappings joined = left;
    const Mappings::Outcome outcome = joined.join_with(right, prover);
    const std::int64_t byte = random_byte();
    const auto [own, theirs] = std::pair(counts(left, byte), counts(right, byte));
    ASSERT_EQ(counts(joined, byte),
              std::pair(std::min(own.first, theirs.first), std::min(own.second, theirs.second)));
    ASSERT_TRUE(outcome != Mappings::Outcome::kAgreed || own == theirs) << trial;
    ASSERT_NE(joined.join_with(right, prover), Mappings::Outcome::kWeakened) << trial;
  }
}

TEST_F(Domains, AJoinedPointerIsSureOnlyIfBothPathsAttachedIt) {
  int sure = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Attachments left = random_attachments();
    const Attachments right = random_attachments();
    Attachments joined = left;
    joined.join_with(right);
    const std::int64_t byte = random_byte();
    ASSERT_EQ(is_attached(joined, byte, false),
              is_attached(left, byte, false) || is_attached(right, byte, false));
    ASSERT_FALSE(joined.join_with(right)) << trial;
    if (!is_attached(joined, byte, true)) continue;
    ++sure;
    ASSERT_TRUE(is_attached(left, byte, true) && is_attached(right, byte, true)) << trial;
  }
  EXPECT_GT(sure, kTrials / 20);
}

TEST_F(Domains, JoinedMarksInventNothingAndKeepWhatBothHave) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Marks left = random_marks();
    const Marks right = random_marks();
    Marks joined = left;
    Marks reversed = right;
    joined.join_with(right, prover);
    reversed.join_with(left, prover);
    const std::int64_t byte = random_byte();
    ASSERT_EQ(is_stale(joined, byte), is_stale(reversed, byte)) << trial;
    ASSERT_LE(is_stale(joined, byte), is_stale(left, byte) || is_stale(right, byte)) << trial;
    ASSERT_GE(is_stale(joined, byte), is_stale(left, byte) && is_stale(right, byte)) << trial;
  }
}

TEST_F(Domains, WideningMarksOnlyEverDropsThem) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Marks first = random_marks();
    Marks top = first;
    int changes = 0;
    for (int round = 0; round < 3 * kParts; ++round)
      changes += top.widen_with(random_marks(), prover);
    const std::int64_t byte = random_byte();
    ASSERT_LE(changes, kParts) << trial;
    ASSERT_LE(is_stale(top, byte), is_stale(first, byte)) << trial;
  }
}

TEST_F(Domains, WorkStaysQueuedOnlyIfNeitherPathHasWaited) {
  const std::array<ir::Directive, kParts> kernels;
  std::array<Execution, kParts> launches;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::array<PendingWork, 2> paths;
    std::vector<const Execution*> in_both;
    for (std::int64_t index = 0; index < kParts; ++index) {
      launches[index].directive = &kernels[index];
      const int waited = pick(0, 3);  // one bit for each path
      const Pending work{.region = part(index), .execution = &launches[index]};
      if (waited % 2 == 0) paths[0].push_back(work);
      if (waited / 2 == 0) paths[1].push_back(work);
      if (waited == 0) in_both.push_back(work.execution);
    }
    const std::size_t before = paths[0].size();
    ASSERT_EQ(paths[0].join_with(paths[1]), in_both.size() < before) << trial;
    ASSERT_TRUE(std::ranges::equal(paths[0], in_both, {}, &Pending::execution)) << trial;
  }
}

}  // namespace
}  // namespace ferry::analysis
