// A kernel links one root's graph to another's. This needs `ferry run`.
#include <ferry.h>
#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <vector>

namespace ferry::test {
namespace {

struct Owner {
  long* own = nullptr;
  long* borrowed = nullptr;
};

void check_link(size_t length, bool copies_out) {
  std::vector<long> first_numbers(length, 1);
  std::vector<long> second_numbers(length, 2);
  const std::array owners{std::make_unique<Owner>(Owner{first_numbers.data()}),
                          std::make_unique<Owner>(Owner{second_numbers.data()})};
  Owner* first = owners[0].get();
  Owner* second = owners[1].get();
  ferry_copyin(first);
  ferry_copyin(second);
#pragma acc serial present(first[0 : 1], second[0 : 1]) async(1)
  first->borrowed = second->own;

  copies_out ? ferry_copyout(second) : ferry_delete(second);
  EXPECT_TRUE(acc_is_present(second_numbers.data(), length * sizeof(long)));
#pragma acc serial present(first[0 : 1])
  first->borrowed[length - 1] += 5;
  first_numbers[0] = 9;

  ferry_copyout(first);
  EXPECT_EQ(first->borrowed, second_numbers.data());
  EXPECT_EQ(second_numbers.back(), 7);
  EXPECT_EQ(first_numbers[0], 9);
  EXPECT_FALSE(acc_is_present(second_numbers.data(), sizeof(long)));
}

TEST(LinkedRoots, KeepTheOthersBlocks) {
  for (const size_t length : {3, 3000, 140000}) {
    for (const bool copies_out : {false, true}) check_link(length, copies_out);
  }
}

}  // namespace
}  // namespace ferry::test
