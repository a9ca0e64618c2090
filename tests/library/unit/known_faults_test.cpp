// Small programs that give another result than on shared memory. Each is disabled until libferry is
// cured of it, and the twin test avoids it meanwhile: see the mentions of KnownFaults there.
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

uint64_t first_on_device(Patch* patch, Field field) {
  return read(patch, field, 1).checksum;
}

TEST(KnownFaults, DISABLED_HostWriteAfterAQueuedUpdate) {
  const auto patch = std::make_unique<Patch>();
  ferry_copyin(patch.get());
  update_directive({&patch->step, 1}, Side::kHost, 1);
  acc_wait(1);
  patch->step = 5;
  ferry_copyout(patch.get());
  EXPECT_EQ(patch->step, 5);
}

TEST(KnownFaults, DISABLED_NamedSendBesideAnOverwrittenArray) {
  std::vector<long> arena(25);
  const auto patch = std::make_unique<Patch>(Patch{.u = &arena[2], .v = &arena[9]});
  ferry_copyin(patch.get());
  patch->v[0] = -1;
  add_on_device(patch.get(), kV, 1);
  ferry_update_device(patch.get(), "u");
  EXPECT_EQ(first_on_device(patch.get(), kV), 1);
  ferry_delete(patch.get());
}

TEST(KnownFaults, DISABLED_HostWriteJustBehindANamedArray) {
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

TEST(KnownFaults, DISABLED_NamedSendInALongArrayOfStructs) {
  std::vector<Cell> cells(4000);
  const auto patch = std::make_unique<Patch>(Patch{.cells = cells.data()});
  ferry_copyin(patch.get());
  cells[0].heat = 5;
  ferry_update_device(patch.get(), "cells.mass");
  add_on_device(patch.get(), kOddHeat, 1);
  ferry_copyout(patch.get());
  EXPECT_EQ(cells[0].heat, 5);
}

// The numbers behind the root are taken for more patches, whose skipped members never come back.
TEST(KnownFaults, DISABLED_RootWithAPolicyInAnArena) {
  std::vector<long> arena(100);
  auto* patch = new (&arena[1]) Patch{.u = &arena[20]};
  ferry_copyin(patch);
  add_on_device(patch, kU, 80);
  ferry_copyout(patch);
  EXPECT_EQ(std::count(arena.begin() + 20, arena.end(), 1), 80);
}

TEST(KnownFaults, DISABLED_WholeSendBesideAnotherRootsResults) {
  std::vector<long> arena(25);
  const auto first = std::make_unique<Patch>(Patch{.u = &arena[2]});
  const auto second = std::make_unique<Patch>(Patch{.u = &arena[9]});
  ferry_copyin(first.get());
  ferry_copyin(second.get());
  add_on_device(second.get(), kU, 1);
  ferry_update_device(first.get());
  ferry_copyout(second.get());
  ferry_copyout(first.get());
  EXPECT_EQ(second->u[0], 1);
}

TEST(KnownFaults, DISABLED_HostWriteAfterDeletingOneOfTwoRoots) {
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

TEST(KnownFaults, DISABLED_HostWriteToABorrowedBlock) {
  std::vector<long> numbers(8);
  const auto patch = std::make_unique<Patch>(Patch{.u = numbers.data()});
  enter_data(numbers);
  numbers[0] = 5;
  ferry_copyin(patch.get());
  ferry_update_host(patch.get());
  EXPECT_EQ(numbers[0], 5);
  ferry_delete(patch.get());
  exit_data(numbers, false);
}

}  // namespace
}  // namespace ferry::test
