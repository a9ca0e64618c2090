#include "support/workers.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <stdexcept>

namespace ferry::workers {
namespace {

TEST(Workers, CallEachIndexOnce) {
  std::vector<std::atomic<int>> calls(1001);
  for_each(calls.size(), 7, [&](size_t index) { ++calls[index]; });
  for (const std::atomic<int>& count : calls) EXPECT_EQ(count, 1);
}

TEST(Workers, PassOnAnException) {
  const auto job = [](unsigned index) {
    if (index == 2) throw std::range_error("from a worker");
  };
  EXPECT_THROW(run(3, job), std::range_error);
}

TEST(Workers, KeepToTheCoresThatTheCallerMayUse) {
  run(3, [](unsigned) {});
  cpu_set_t before;
  sched_getaffinity(0, sizeof before, &before);
  const int core = sched_getcpu();
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  sched_setaffinity(0, sizeof one, &one);

  EXPECT_EQ(available(), 1);
  run(3, [&](unsigned) { EXPECT_EQ(sched_getcpu(), core); });
  sched_setaffinity(0, sizeof before, &before);
}

}  // namespace
}  // namespace ferry::workers
