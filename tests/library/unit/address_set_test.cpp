// Checks the bitmap sets and counts against the standard containers.
#include "support/address_set.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "support/address_counts.h"

namespace ferry {
namespace {

using Plain = std::set<Address>;

// Crowds addresses around the edges of pages and words, and leaves some unaligned.
Plain random_addresses(std::mt19937& random) {
  Plain addresses;
  for (int i = 0; i < 300; ++i) {
    const Address near_edge = (1 + random() % 4) * kPageSpan - 640 + random() % 160 * kPointerSize;
    addresses.insert(near_edge + (random() % 10 == 0 ? random() % kPointerSize : 0));
  }
  return addresses;
}

AddressSet as_set(const Plain& addresses) {
  return AddressSet::of({addresses.begin(), addresses.end()});
}

template <typename Set>
Plain listed(const Set& set, Range range = kEverywhere) {
  Plain addresses;
  set.for_each(range, [&](Address address) { addresses.insert(address); });
  return addresses;
}

template <typename Test>
Plain those(Plain addresses, Test test) {
  std::erase_if(addresses, std::not_fn(test));
  return addresses;
}

TEST(AddressSet, AgreesWithStdSet) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const Plain a = random_addresses(random);
    const Plain b = random_addresses(random);
    Plain either = a;
    either.insert(b.begin(), b.end());
    EXPECT_EQ(listed(as_set(a) | as_set(b)), either);
    EXPECT_EQ(listed(as_set(a) & as_set(b)), those(a, [&](Address x) { return b.contains(x); }));
    EXPECT_EQ(listed(as_set(a) - as_set(b)), those(a, [&](Address x) { return !b.contains(x); }));
    for (const Address address : b) EXPECT_EQ(as_set(a).contains(address), a.contains(address));

    const Range range{*std::next(b.begin(), random() % 100),
                      *std::next(b.rbegin(), random() % 100)};
    const Plain inside = those(a, [&](Address x) { return range.contains(x); });
    EXPECT_EQ(listed(as_set(a), range), inside);
    EXPECT_EQ(listed(as_set(a).within({&range, 1})), inside);
  }
}

TEST(AddressCounts, AgreesWithStdMap) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    AddressCounts counts;
    std::map<Address, int> expected;
    std::vector<Plain> added;
    for (int step = 0; step < 60; ++step) {
      const Plain set = random_addresses(random);
      EXPECT_EQ(listed(counts.uncounted(as_set(set))),
                those(set, [&](Address x) { return expected[x] == 0; }));
      counts.add(as_set(set));
      for (const Address address : set) ++expected[address];
      EXPECT_EQ(listed(counts.shared(as_set(set))),
                those(set, [&](Address x) { return expected[x] > 1; }));
      added.push_back(set);

      if (random() % 3 != 0) continue;
      std::swap(added[random() % added.size()], added.back());
      counts.subtract(as_set(added.back()));
      for (const Address address : added.back()) --expected[address];
      added.pop_back();
    }
    for (const Plain& set : added) counts.subtract(as_set(set));
    EXPECT_EQ(listed(counts), Plain{});
  }
}

}  // namespace
}  // namespace ferry
