// Small programs in which a block holds more than the data that a call is about.
#include <ferry.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels.h"

namespace ferry::test {
namespace {

void add_on_device(Patch* patch, Field field, size_t length) {
  apply_on_device(patch, {field, 0, 1, length, 1}, acc_async_sync);
}

void expect_whole_send_spares_other_root(long* own, long* others) {
  const auto first = std::make_unique<Patch>(Patch{.u = own});
  const auto second = std::make_unique<Patch>(Patch{.u = others});
  ferry_copyin(first.get());
  ferry_copyin(second.get());
  add_on_device(second.get(), kU, 1);
  ferry_update_device(first.get());
  ferry_copyout(second.get());
  ferry_copyout(first.get());
  EXPECT_EQ(second->u[0], 1);
}

TEST(SharedBlocks, HostWriteJustBehindANamedArray) {
  std::vector<long> arena(25);
  const auto patch = std::make_unique<Patch>(Patch{.u = &arena[2], .v = &arena[9]});
  ferry_copyin(patch.get());
  std::fill_n(patch->u, 3, -1);
  arena[5] = 5;
  add_on_device(patch.get(), kU, 3);
  ferry_update_host(patch.get(), "u");
  EXPECT_EQ(arena[5], 5);
  ferry_delete(patch.get());
}

TEST(SharedBlocks, NamedSendBesideAnOverwrittenArray) {
  std::vector<long> arena(25);
  const auto patch = std::make_unique<Patch>(Patch{.u = &arena[2], .v = &arena[9]});
  ferry_copyin(patch.get());
  patch->v[0] = -1;
  add_on_device(patch.get(), kV, 1);
  ferry_update_device(patch.get(), "u");
  EXPECT_EQ(read(patch.get(), kV, 1).checksum, 1);
  ferry_delete(patch.get());
}

TEST(SharedBlocks, HostWriteAfterDeletingOneOfTwoRoots) {
  std::vector<long> arena(25);
  const auto first = std::make_unique<Patch>(Patch{.u = &arena[2]});
  const auto second = std::make_unique<Patch>(Patch{.u = &arena[9]});
  ferry_copyin(first.get());
  ferry_copyin(second.get());
  add_on_device(first.get(), kU, 1);
  ferry_update_host(first.get());
  ferry_delete(first.get());
  first->u[0] = 5;
  ferry_copyout(second.get());
  EXPECT_EQ(first->u[0], 5);
}

TEST(SharedBlocks, NamedSendInALongArrayOfStructs) {
  std::vector<Cell> cells(4000);
  const auto patch = std::make_unique<Patch>(Patch{.cells = cells.data()});
  ferry_copyin(patch.get());
  cells[0].heat = 5;
  ferry_update_device(patch.get(), "cells.mass");
  add_on_device(patch.get(), kOddHeat, 1);
  ferry_copyout(patch.get());
  EXPECT_EQ(cells[0].heat, 5);
}

TEST(SharedBlocks, RootWithAPolicyInAnArena) {
  std::vector<long> arena(100);
  auto* patch = new (&arena[1]) Patch{.u = &arena[20]};
  ferry_copyin(patch);
  add_on_device(patch, kU, 80);
  ferry_copyout(patch);
  EXPECT_EQ(std::count(arena.begin() + 20, arena.end(), 1), 80);
}

TEST(SharedBlocks, WholeSendBesideAnotherRootsResults) {
  std::vector<long> arena(25);
  expect_whole_send_spares_other_root(&arena[2], &arena[9]);
}

// A pointer to one array's last element brings the next block, which is the other root's.
TEST(SharedBlocks, WholeSendOfAnotherRootsNeighbour) {
  std::vector<std::vector<long>> arrays(100, std::vector<long>(5));
  std::ranges::sort(arrays, {}, [](const auto& each) { return each.data(); });
  const auto pair = std::ranges::adjacent_find(
      arrays, [](const auto& one, const auto& next) { return next.data() == one.data() + 6; });
  ASSERT_NE(pair, arrays.end());
  expect_whole_send_spares_other_root(&pair[0].back(), pair[1].data());
}

}  // namespace
}  // namespace ferry::test
